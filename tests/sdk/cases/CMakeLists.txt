add_test_plugin(declared SOURCES declared.cpp)
add_test_program(cases_tests SOURCES cases_test.cpp LIBRARIES product_support)
add_dependencies(cases_tests declared_test_plugin)
