# Each file is one CTest test, run by the interpreter that the package was built for.
file(GLOB files CONFIGURE_DEPENDS *_test.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_test(NAME python.${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(python.${name} PROPERTIES TIMEOUT 900 LABELS scripts ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/lib/benchdock/python:${PROJECT_SOURCE_DIR}/tests/support;BENCHDOCK_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
