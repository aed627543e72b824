add_test_program(compute_test SOURCES compute_test.cpp LIBRARIES compute vectors)
