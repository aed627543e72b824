add_subdirectory(eigen)
add_subdirectory(gpu_timer)
add_subdirectory(streams)

if(BENCHDOCK_BUILD_HOST)
  add_script_test(boundary_test.py gbench_test.py)
  # .ci/run puts conda-forge's current release there.
  add_script_test(gbench_test.py NAME gbench_current_test
                  ENVIRONMENT BENCHDOCK_GBENCH_PREFIX=${PROJECT_BINARY_DIR}/gbench-current)
endif()
if(BENCHDOCK_BUILD_HOST AND BENCHDOCK_BUILD_PLUGINS AND BENCHDOCK_INSTALL)
  add_script_test(getting_started_test.py)
endif()
