add_subdirectory(end_to_end/cluster)
add_subdirectory(fixtures)
add_subdirectory(layers)
add_script_test(action/action_test.py builds/clean_build_test.py harnesses/declarations_test.py
                reach/edits_test.py report/exports_test.py report/page_test.py)

# add_layer_tests(PROGRAM FOLDERS folder... LAYERS layer...) builds the tests in those folders as
# one program. A program for each folder would compile GoogleTest's headers once for each.
function(add_layer_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LAYERS")
  list(TRANSFORM arg_FOLDERS APPEND /*_test.cpp)
  list(TRANSFORM arg_LAYERS PREPEND benchdock_)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_test_program(${name} SOURCES ${sources} LIBRARIES ${arg_LAYERS})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

add_library(benchdock_simulation STATIC engine/simulated_children.cpp engine/simulated_machine.cpp)
target_include_directories(benchdock_simulation PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(benchdock_simulation PUBLIC benchdock_supervisor benchdock_protocol benchdock_worker
                      PRIVATE benchdock_builds)

add_layer_tests(worker_tests FOLDERS protocol worker LAYERS protocol worker)
add_layer_tests(library_tests FOLDERS analysis builds planning profiler report stats store support
                                      verdict
                LAYERS analysis builds planning profiler report stats store verdict)
add_dependencies(library_tests benchdock_constraints)
add_layer_tests(engine_tests FOLDERS engine
                LAYERS analysis engine planning report simulation stats store verdict)
target_link_libraries(engine_tests PRIVATE product_support)
add_dependencies(engine_tests own_harness_test_plugin)
add_test_program(jobs_tests SOURCES engine/schedule/jobs_test.cpp LABEL threads
                 LIBRARIES product_support benchdock_analysis benchdock_engine benchdock_planning
                           benchdock_report benchdock_simulation benchdock_stats benchdock_store)

add_test_program(figures_tests SOURCES harnesses/figures_test.cpp
                 LIBRARIES figures_reader nlohmann_json::nlohmann_json)

file(GLOB end_to_end_sources CONFIGURE_DEPENDS end_to_end/*.cpp)
add_test_program(end_to_end_tests SOURCES ${end_to_end_sources} LIBRARIES product_support)
add_dependencies(end_to_end_tests host_fixtures)
if(TARGET cpu_limits)
  add_dependencies(end_to_end_tests cpu_limits)
endif()
set_target_properties(end_to_end_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(BENCHDOCK_SANITIZE)
  target_compile_definitions(end_to_end_tests PRIVATE BENCHDOCK_SANITIZED)
  target_compile_definitions(worker_tests PRIVATE BENCHDOCK_SANITIZED)
  target_compile_definitions(contest_test_plugin PRIVATE BENCHDOCK_SANITIZED)
endif()
