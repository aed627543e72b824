add_test_program(truncated_normal_test
  SOURCES distribution_test.cpp exact.cpp goodness_of_fit_test.cpp op_test.cpp positions_test.cpp
  LIBRARIES truncated_normal_library vectors product_support)
# These go over millions of samples.
set_source_files_properties(distribution_test.cpp positions_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
