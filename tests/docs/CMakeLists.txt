add_test_program(docs_tests SOURCES docs_test.cpp LIBRARIES product_support)
