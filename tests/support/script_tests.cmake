# The system's interpreter comes first, because it is the one that sees Debian's modules.
find_program(BENCHDOCK_PYTHON python3 HINTS /usr/bin REQUIRED)

# add_script_test(FILE... [NAME name] [ENVIRONMENT NAME=VALUE...])
# Each Python file is one test, which skips itself if it lacks a tool.
function(add_script_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" NAME ENVIRONMENT)
  set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support
                  BENCHDOCK_BUILD=${PROJECT_BINARY_DIR} ${arg_ENVIRONMENT})
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(GET file STEM name)
    if(arg_NAME)
      set(name ${arg_NAME})
    endif()
    add_test(NAME ${name} COMMAND ${BENCHDOCK_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file} -v)
    set_tests_properties(${name} PROPERTIES
      SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS scripts ENVIRONMENT "${environment}")
  endforeach()
endfunction()
