find_package(TBB REQUIRED)

add_test_program(control_flow_test LABEL threads
  SOURCES builder_test.cpp executors_test.cpp inter_op_test.cpp random_graph_test.cpp shortcuts_test.cpp
  LIBRARIES pipeline_testing control_flow_core TBB::tbb)
set_target_properties(control_flow_test PROPERTIES UNITY_BUILD ON)
target_compile_definitions(control_flow_test PRIVATE
  HAS_MACHINE_CODE=$<AND:$<BOOL:${XBYAK_INCLUDE_DIR}>,$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>>)
