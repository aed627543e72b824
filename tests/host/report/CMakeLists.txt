add_test_program(report_tests SOURCES table_test.cpp LIBRARIES benchdock_host)
add_script_test(exports_test.py page_test.py)
