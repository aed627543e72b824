add_test_program(truncated_normal_test
  SOURCES distribution_test.cpp exact.cpp misfit_test.cpp positions_test.cpp
  LIBRARIES truncated_normal_library vectors nlohmann_json::nlohmann_json)
add_script_test(truncated_normal_op_test.py)
