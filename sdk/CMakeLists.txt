add_library(benchdock_sdk INTERFACE)
add_library(benchdock::sdk ALIAS benchdock_sdk)
set_target_properties(benchdock_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(benchdock_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(benchdock_sdk INTERFACE cxx_std_17)

include(cmake/benchdock_add_plugin.cmake)

if(BENCHDOCK_INSTALL)
  install(DIRECTORY include/ DESTINATION include)
  install(DIRECTORY cmake/ DESTINATION lib/cmake/benchdock)
endif()
