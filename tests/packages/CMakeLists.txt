set(pytest ${BENCHDOCK_PYTHON} -B -m pytest -q -p no:cacheprovider)
add_test(NAME package_requirements COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/requirements_test.py)
add_test(NAME skips_fail_ci COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/skips_test.py)
# This needs what scripts/build-portable leaves in dist/, so only `ctest -C portable` runs it.
add_test(NAME portable_packages CONFIGURATIONS portable
         COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/portable_test.py)
set_tests_properties(package_requirements skips_fail_ci portable_packages PROPERTIES TIMEOUT 900 LABELS scripts)
