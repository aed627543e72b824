# Implements the GOOGLE_BENCHMARK option of benchdock_add_plugin: compiles the bridge in gbench/
# into the plugin, and links libbenchmark. Further arguments are passed to the program's `main`.
function(benchdock_add_gbench_bridge name)
  if(NOT TARGET benchmark::benchmark)
    find_package(benchmark 1.7.1 REQUIRED)
  endif()
  get_property(bridge GLOBAL PROPERTY BENCHDOCK_GBENCH_BRIDGE)

  set(version "${PROJECT_VERSION}")
  if(NOT version)
    set(version 0)
  endif()
  list(TRANSFORM ARGN REPLACE "^(.+)$" "R\"word(\\1)word\"," OUTPUT_VARIABLE words)
  list(JOIN words " " words)
  # One generated file includes all of the bridge's sources, which compiles in a third of the time.
  file(GLOB parts ${bridge}/*.cpp)
  list(TRANSFORM parts REPLACE "^(.+)$" "#include \"\\1\"  // NOLINT(bugprone-suspicious-include)")
  list(JOIN parts "\n" includes)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${name}_bridge.cpp)
  file(CONFIGURE OUTPUT ${generated} @ONLY CONTENT [[
#define BENCHDOCK_GBENCH_NAME "@name@"
#define BENCHDOCK_GBENCH_VERSION "@version@"
#define BENCHDOCK_GBENCH_ARGUMENTS @words@
@includes@
]])
  target_sources(${name} PRIVATE ${generated})
  target_link_libraries(${name} PRIVATE benchmark::benchmark)

  # The linker cannot wrap a function that is optimised together with its callers.
  get_property(library TARGET benchmark::benchmark PROPERTY ALIASED_TARGET)
  get_property(is_imported TARGET benchmark::benchmark PROPERTY IMPORTED)
  if(library AND NOT is_imported)
    target_compile_options(${library} PRIVATE -fno-lto)
  endif()

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${bridge}/hooks.cpp)
  file(READ ${bridge}/hooks.cpp hooks)
  string(REGEX MATCHALL "_ZN9benchmark[A-Za-z0-9_]+" symbols "${hooks}")
  list(REMOVE_DUPLICATES symbols)
  list(TRANSFORM symbols PREPEND "LINKER:--wrap=")
  target_link_options(${name} PRIVATE ${symbols})
endfunction()
