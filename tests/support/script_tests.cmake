# add_script_test(FILE...): each Python file is one test, which skips itself if it lacks a tool.
# The system's interpreter comes first, because it is the one that sees Debian's modules.
find_program(BENCHDOCK_PYTHON python3 HINTS /usr/bin REQUIRED)

function(add_script_test)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM name)
    add_test(NAME ${name} COMMAND ${BENCHDOCK_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file} -v)
    set_tests_properties(${name} PROPERTIES
      SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS scripts ENVIRONMENT
      "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support;BENCHDOCK_BUILD=${PROJECT_BINARY_DIR}")
  endforeach()
endfunction()
