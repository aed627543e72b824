find_package(TBB REQUIRED)

add_test_program(control_flow_test LABEL threads
  SOURCES builder_test.cpp executors_test.cpp inter_op_test.cpp random_graph_test.cpp
  LIBRARIES pipeline_testing control_flow_core TBB::tbb)
set_target_properties(control_flow_test PROPERTIES UNITY_BUILD ON)
