add_library(benchdock_sdk INTERFACE)
add_library(benchdock::sdk ALIAS benchdock_sdk)
set_target_properties(benchdock_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(benchdock_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(benchdock_sdk INTERFACE cxx_std_17)

include(cmake/benchdock_add_check.cmake)
include(cmake/benchdock_add_plugin.cmake)
set_property(GLOBAL PROPERTY BENCHDOCK_GBENCH_BRIDGE ${CMAKE_CURRENT_SOURCE_DIR}/gbench)

if(BENCHDOCK_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package lib/cmake/benchdock)
  write_basic_package_version_file(benchdockConfigVersion.cmake
                                   COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
  configure_file(benchdock.pc.in benchdock.pc @ONLY)

  install(DIRECTORY include/ DESTINATION include)
  install(DIRECTORY cmake/ gbench DESTINATION ${package})
  install(TARGETS benchdock_sdk EXPORT benchdockTargets)
  install(EXPORT benchdockTargets NAMESPACE benchdock:: DESTINATION ${package})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/benchdockConfigVersion.cmake DESTINATION ${package})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/benchdock.pc DESTINATION lib/pkgconfig)
endif()
