# benchdock_add_check(PLUGIN [MANIFEST file] [ARGUMENTS word...])
#
# Adds the CTest test PLUGIN.check, which runs `benchdock check` on the manifest or, if there is no
# manifest, on all of the plugin's cases.
function(benchdock_add_check plugin)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MANIFEST" "ARGUMENTS")
  if(arg_UNPARSED_ARGUMENTS OR NOT TARGET ${plugin})
    message(FATAL_ERROR "expected benchdock_add_check(PLUGIN [MANIFEST file] [ARGUMENTS word...]) "
                        "after benchdock_add_plugin(PLUGIN ...), got: ${ARGV}")
  endif()

  if(TARGET benchdock::benchdock)
    set(program $<TARGET_FILE:benchdock::benchdock>)
  else()
    find_program(BENCHDOCK_PROGRAM benchdock)
    if(NOT BENCHDOCK_PROGRAM)
      message(FATAL_ERROR "benchdock_add_check needs the benchdock program: put it on the PATH, "
                          "set BENCHDOCK_PROGRAM, or turn BENCHDOCK_BUILD_HOST on")
    endif()
    set(program ${BENCHDOCK_PROGRAM})
  endif()
  add_test(NAME ${plugin}.check
           COMMAND ${program} check ${arg_MANIFEST} --plugin $<TARGET_FILE:${plugin}> ${arg_ARGUMENTS}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()
