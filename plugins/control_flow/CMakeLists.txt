add_library(control_flow_core STATIC
  graph/builder.cpp graph/control.cpp
  kernels/fused.cpp kernels/layout.cpp kernels/loops.cpp kernels/streaming.cpp
  executors/compiled.cpp executors/compiler.cpp executors/dataflow.cpp executors/executor.cpp
  executors/inter_op.cpp executors/lowering.cpp executors/machine_code.cpp executors/map_fn.cpp
  executors/node.cpp executors/regions.cpp executors/shortcuts.cpp executors/single_threaded.cpp
  executors/tasks.cpp workloads.cpp)
target_link_libraries(control_flow_core PUBLIC pipeline PRIVATE compute vectors TBB::tbb)
set_source_files_properties(executors/machine_code.cpp kernels/streaming.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Without Xbyak, and on other processors, the register code runs every loop.
find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h)
if(XBYAK_INCLUDE_DIR AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_include_directories(control_flow_core SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
  set_source_files_properties(executors/machine_code.cpp PROPERTIES
    COMPILE_DEFINITIONS BENCHDOCK_WITH_XBYAK COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
# tasks.cpp is built without ThreadSanitizer. Half of oneTBB is in its headers, and instrumenting
# only that half would report false races. -O2 inlines those headers' functions; otherwise the
# linker would pick instrumented copies of them from other files.
set_source_files_properties(executors/tasks.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-O2")

add_bundled_plugin(control_flow
  SOURCES cases.cpp plugin.cpp ops/choices.cpp ops/map_fn.cpp ops/small_ops.cpp ops/while_loop.cpp
  LIBRARIES control_flow_core bridge)
set_target_properties(control_flow control_flow_core PROPERTIES UNITY_BUILD ON)
