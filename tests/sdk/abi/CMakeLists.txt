add_test_program(abi_tests SOURCES headers_test.cpp layout.c LIBRARIES product_support benchdock::sdk)
target_compile_definitions(abi_tests PRIVATE CXX_COMPILER="${CMAKE_CXX_COMPILER}")
