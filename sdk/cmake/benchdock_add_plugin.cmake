include(${CMAKE_CURRENT_LIST_DIR}/benchdock_cuda.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/benchdock_add_gbench_bridge.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/benchdock_layouts.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/benchdock_suites.cmake)

# benchdock_add_plugin(NAME [GOOGLE_BENCHMARK [MAIN_ARGUMENTS word...]]
#                      SOURCES file... [LIBRARIES target...] [LAYOUTS auto|count]
#                      [MANIFESTS file...] [DATA file|folder...] [DESTINATION folder])
#
# Adds the target NAME, which builds NAME.so with one exported symbol and no undefined symbols.
# LAYOUTS is the number of code layouts to link, by default BENCHDOCK_LAYOUTS or else auto.
# With any of the last three, it also installs the plugin and those files, by default in
# lib/benchdock/plugins.
# Sources may be C, C++ and CUDA. This is a macro because a CMake function cannot enable a language.
macro(benchdock_add_plugin)
  if("${ARGV}" MATCHES "\\.cu(;|$)" AND NOT CMAKE_CUDA_COMPILER_LOADED)
    benchdock_find_cuda()
    if(NOT BENCHDOCK_CUDA_FOUND)
      message(FATAL_ERROR "the plugin ${ARGV0} has .cu files, and no CUDA toolkit was found; "
                          "put nvcc on the PATH or name it in CUDACXX")
    endif()
  endif()
  benchdock_add_plugin_target(${ARGV})
endmacro()

function(benchdock_add_plugin_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg GOOGLE_BENCHMARK "LAYOUTS;DESTINATION"
                        "SOURCES;LIBRARIES;MAIN_ARGUMENTS;MANIFESTS;DATA")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES OR arg_KEYWORDS_MISSING_VALUES MATCHES LAYOUTS OR
     (DEFINED arg_MAIN_ARGUMENTS AND NOT arg_GOOGLE_BENCHMARK))
    message(FATAL_ERROR "expected benchdock_add_plugin(${name} [GOOGLE_BENCHMARK [MAIN_ARGUMENTS "
                        "word...]] SOURCES file... [LIBRARIES target...] [LAYOUTS auto|count] "
                        "[MANIFESTS file...] [DATA file|folder...] [DESTINATION folder]), "
                        "got: ${ARGN}")
  endif()

  add_library(${name} MODULE ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE benchdock::sdk ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  if(arg_SOURCES MATCHES "\\.cu(;|$)")
    benchdock_set_cuda_defaults(${name})
  endif()
  target_link_options(${name} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map" "LINKER:--build-id")
  # A sanitizer's library may be linked into the benchdock executable instead of the plugin, so
  # undefined symbols are forbidden only in builds without a sanitizer.
  if(NOT BENCHDOCK_SANITIZE AND NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize")
    target_link_options(${name} PRIVATE "LINKER:-z,defs")
  endif()
  if(arg_GOOGLE_BENCHMARK)
    benchdock_add_gbench_bridge(${name} ${arg_MAIN_ARGUMENTS})
  endif()
  if(arg_MANIFESTS OR arg_DATA OR arg_DESTINATION)
    if(NOT arg_DESTINATION)
      set(arg_DESTINATION lib/benchdock/plugins)
    endif()
    benchdock_add_suite(${name} "${arg_MANIFESTS}" "${arg_DATA}" "${arg_DESTINATION}")
  endif()
  if(DEFINED arg_LAYOUTS)
    benchdock_add_layouts(${name} "${arg_LAYOUTS}")
  elseif(DEFINED BENCHDOCK_LAYOUTS)
    benchdock_add_layouts(${name} "${BENCHDOCK_LAYOUTS}")
  else()
    benchdock_add_layouts(${name} auto)
  endif()
endfunction()
