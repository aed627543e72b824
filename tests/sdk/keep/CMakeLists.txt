add_test_program(keep_tests SOURCES keep_test.cpp LIBRARIES product_support)
target_compile_definitions(keep_tests PRIVATE CXX_COMPILER="${CMAKE_CXX_COMPILER}"
                                              EMULATOR="${CMAKE_CROSSCOMPILING_EMULATOR}")
