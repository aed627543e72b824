find_package(EXPAT REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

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

add_harness(google_benchmark LIBRARIES nlohmann_json::nlohmann_json
            SOURCES google_benchmark/listing.cpp google_benchmark/plugin.cpp google_benchmark/report.cpp)
add_harness(catch2 LIBRARIES EXPAT::EXPAT nlohmann_json::nlohmann_json
            SOURCES catch2/listing.cpp catch2/plugin.cpp catch2/report.cpp)
