add_test_program(report_tests SOURCES gbench_test.cpp table_test.cpp LIBRARIES benchdock_host)
set_target_properties(report_tests PROPERTIES UNITY_BUILD ON)
add_script_test(exports_test.py page_test.py)
