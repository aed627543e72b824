find_package(EXPAT REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)

# A harness lies apart from the plugins that have cases, so that no wildcard selects it.
function(add_harness name)
  benchdock_add_plugin(${name}_harness ${ARGN} LAYOUTS 1)
  set_target_properties(${name}_harness PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/benchdock/harnesses
    UNITY_BUILD ON)
  target_compile_definitions(${name}_harness PRIVATE BENCHDOCK_VERSION="${PROJECT_VERSION}")
  target_compile_options(${name}_harness PRIVATE $<$<CONFIG:Release>:-O1>)
  if(BENCHDOCK_INSTALL)
    install(TARGETS ${name}_harness LIBRARY DESTINATION lib/benchdock/harnesses)
  endif()
endfunction()

add_harness(google_benchmark LIBRARIES benchdock_gbench_parsing nlohmann_json::nlohmann_json
            SOURCES google_benchmark/listing.cpp google_benchmark/plugin.cpp google_benchmark/report.cpp)
add_harness(catch2 LIBRARIES EXPAT::EXPAT nlohmann_json::nlohmann_json
            SOURCES catch2/listing.cpp catch2/plugin.cpp catch2/report.cpp)

# The tests and a fuzzer link the reader too.
add_library(figures_reader STATIC
            figures/declaration.cpp figures/json_search.cpp figures/lines.cpp figures/numbers.cpp
            figures/pattern_search.cpp figures/reader.cpp figures/sightings.cpp figures/units.cpp)
set_target_properties(figures_reader PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON)
target_include_directories(figures_reader INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(figures_reader PUBLIC benchdock::sdk PkgConfig::re2 PRIVATE nlohmann_json::nlohmann_json)
add_harness(figures LIBRARIES figures_reader SOURCES figures/plugin.cpp)

file(GLOB declarations CONFIGURE_DEPENDS declarations/*.yaml)
foreach(declaration IN LISTS declarations)
  cmake_path(GET declaration FILENAME name)
  configure_file(${declaration} ${PROJECT_BINARY_DIR}/lib/benchdock/harnesses/${name} COPYONLY)
endforeach()
if(BENCHDOCK_INSTALL)
  install(FILES ${declarations} DESTINATION lib/benchdock/harnesses)
endif()
