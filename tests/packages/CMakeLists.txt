# Most of portable_test.py is skipped unless scripts/build-portable has left its files in dist/.
add_test(NAME package_tests COMMAND ${BENCHDOCK_PYTHON} -B -m pytest -q -p no:cacheprovider
                                    ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(package_tests PROPERTIES TIMEOUT 900 LABELS scripts)
