cmake_minimum_required(VERSION 3.22)
project(my_plugin VERSION 0.1.0 LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(benchdock 1.0 REQUIRED)
# To link the code that you measure, add LIBRARIES and its targets or names.
benchdock_add_plugin(my_plugin SOURCES my_plugin.cu MANIFESTS benchmarks.yaml smoke.yaml)

enable_testing()
benchdock_add_check(my_plugin)
