# Each fuzzer is also a test, which runs for a few seconds from a fixed seed. To fuzz for longer,
# run `fuzz_NAME corpus/NAME`.
set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus)

# add_fuzzer(NAME "LIBRARY;..." [SEED_FILE...])
function(add_fuzzer name libraries)
  add_executable(fuzz_${name} ${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE ${libraries})
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  foreach(library IN LISTS libraries)
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  file(MAKE_DIRECTORY ${corpus}/${name})
  if(ARGN)
    add_custom_command(TARGET fuzz_${name} POST_BUILD
                       COMMAND ${CMAKE_COMMAND} -E copy ${ARGN} ${corpus}/${name})
  endif()
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -max_total_time=4 ${corpus}/${name})
endfunction()

add_fuzzer(elf "benchdock_planning;benchdock_support" $<TARGET_FILE:flawed_test_plugin>)
add_dependencies(fuzz_elf flawed_test_plugin)
add_fuzzer(npy benchdock_worker)
add_fuzzer(manifest "benchdock_planning;benchdock_model" ${CMAKE_CURRENT_SOURCE_DIR}/seed.yaml)
target_compile_definitions(fuzz_manifest PRIVATE TEST_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(fuzz_manifest benchdock_constraints)
add_fuzzer(results "benchdock_store;benchdock_report;benchdock_analysis"
           ${PROJECT_SOURCE_DIR}/tests/data/results_v1.json)
add_fuzzer(messages benchdock_protocol)
add_fuzzer(figures figures_reader ${CMAKE_CURRENT_SOURCE_DIR}/seed.txt)

add_executable(make_fuzz_seeds seeds.cpp)
target_link_libraries(make_fuzz_seeds PRIVATE benchdock_worker benchdock_protocol)
add_custom_command(TARGET make_fuzz_seeds POST_BUILD COMMAND make_fuzz_seeds ${corpus})

if(BENCHDOCK_BUILD_PLUGINS)
  add_fuzzer(checkpoint pipeline ${PROJECT_SOURCE_DIR}/tests/data/pipeline_v1.checkpoint)
  target_link_libraries(fuzz_checkpoint PRIVATE choose_fastest_core resampling_core)
endif()
