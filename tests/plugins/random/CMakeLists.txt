add_test_program(random_test SOURCES philox_test.cpp LIBRARIES philox)
