add_test_program(accumulate_n_test SOURCES add_n_test.cpp ops_test.cpp step_test.cpp
                 LIBRARIES accumulate_n_library vectors benchdock::sdk product_support)
