add_test_program(gpu_timer_test SOURCES gpu_timer_test.cpp LIBRARIES benchdock::sdk)
