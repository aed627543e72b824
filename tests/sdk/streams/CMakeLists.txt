add_test_program(sdk_streams_test SOURCES layout_test.cpp wrappers_test.cpp LIBRARIES benchdock::sdk)
