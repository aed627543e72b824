add_library(benchdock_sdk INTERFACE)
add_library(benchdock::sdk ALIAS benchdock_sdk)
set_target_properties(benchdock_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(benchdock_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(benchdock_sdk INTERFACE cxx_std_17)

# The bridge, the harness and the host all read Google Benchmark's names or its JSON.
add_library(benchdock_gbench_parsing INTERFACE)
target_include_directories(benchdock_gbench_parsing INTERFACE gbench/parsing)

include(cmake/benchdock_add_check.cmake)
include(cmake/benchdock_add_plugin.cmake)
set_property(GLOBAL PROPERTY BENCHDOCK_GBENCH_BRIDGE ${CMAKE_CURRENT_SOURCE_DIR}/gbench)

include(CMakePackageConfigHelpers)
set(package lib/cmake/benchdock)
set(version_file ${PROJECT_BINARY_DIR}/${package}/benchdockConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
configure_file(benchdock.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/benchdock.pc @ONLY)

# The program compiles plugins against the SDK in its own prefix, so the build tree is laid out as one.
if(BENCHDOCK_BUILD_HOST)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
  file(GLOB package_files CONFIGURE_DEPENDS cmake/* gbench)
  foreach(file IN LISTS package_files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${PROJECT_BINARY_DIR}/${package}/${name} SYMBOLIC)
  endforeach()
  export(TARGETS benchdock_sdk NAMESPACE benchdock:: FILE ${PROJECT_BINARY_DIR}/${package}/benchdockTargets.cmake)
endif()

if(BENCHDOCK_INSTALL)
  install(DIRECTORY include/ DESTINATION include)
  install(DIRECTORY cmake/ gbench DESTINATION ${package})
  install(TARGETS benchdock_sdk EXPORT benchdockTargets)
  install(EXPORT benchdockTargets NAMESPACE benchdock:: DESTINATION ${package})
  install(FILES ${version_file} DESTINATION ${package})
  install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/benchdock.pc DESTINATION lib/pkgconfig)
endif()
