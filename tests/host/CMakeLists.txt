add_subdirectory(end_to_end/cluster)
add_subdirectory(report)
add_subdirectory(fixtures)

file(GLOB unit_sources CONFIGURE_DEPENDS
     engine/*.cpp planning/*.cpp protocol/*.cpp stats/*.cpp store/*.cpp support/*.cpp worker/*.cpp)
add_test_program(host_tests SOURCES ${unit_sources} LIBRARIES benchdock_host)

file(GLOB end_to_end_sources CONFIGURE_DEPENDS end_to_end/*.cpp)
add_test_program(end_to_end_tests SOURCES ${end_to_end_sources} LIBRARIES product_support)
add_dependencies(end_to_end_tests host_fixtures)
if(BENCHDOCK_SANITIZE)
  target_compile_definitions(end_to_end_tests PRIVATE BENCHDOCK_SANITIZED)
endif()

set_target_properties(host_tests end_to_end_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
