# A plugin's project, with the CMake helpers' arguments that tests/sdk/outside does not use.
cmake_minimum_required(VERSION 3.22)
project(released CXX)
find_package(benchdock 1.0 REQUIRED)

add_library(own_library INTERFACE)
target_link_libraries(own_library INTERFACE benchdock::sdk)
benchdock_add_plugin(released SOURCES ../plugin.cpp LIBRARIES own_library)

enable_testing()
benchdock_add_check(released MANIFEST ../included.yaml ARGUMENTS --seed 7)
add_test(NAME version COMMAND benchdock::benchdock --version)

get_target_property(libraries released LINK_LIBRARIES)
if(NOT own_library IN_LIST libraries OR NOT TARGET benchdock::benchdock)
  message(FATAL_ERROR "the plugin does not link its library, or the program's target is missing")
endif()
