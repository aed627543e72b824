add_test_plugin(steps SOURCES steps.cpp)
add_test_program(cluster_tests SOURCES matrix_test.cpp LIBRARIES product_support)
add_dependencies(cluster_tests steps_test_plugin)

# CTest runs all the Slurm tests as one test, inside a private Slurm cluster that slurm.py starts.
add_executable(slurm_tests slurm_test.cpp)
target_link_libraries(slurm_tests PRIVATE GTest::gmock_main product_support)
target_compile_options(slurm_tests PRIVATE -O0)
add_dependencies(slurm_tests steps_test_plugin)
add_test(NAME slurm_tests COMMAND ${BENCHDOCK_PYTHON} -B ${PROJECT_SOURCE_DIR}/tests/support/slurm.py
                                  $<TARGET_FILE:slurm_tests>)
set_tests_properties(slurm_tests PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS scripts)
