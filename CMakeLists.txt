cmake_minimum_required(VERSION 3.22)
project(benchdock VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "A plugin-based benchmark framework: is it faster, and is it still right?")

# Inside another project (FetchContent), the default is the SDK alone, which needs no library.
option(BENCHDOCK_BUILD_HOST "Build the benchdock program" ${PROJECT_IS_TOP_LEVEL})
option(BENCHDOCK_BUILD_PLUGINS "Build the bundled plugins" ${PROJECT_IS_TOP_LEVEL})
option(BENCHDOCK_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BENCHDOCK_BUILD_BENCHMARKS "Build the programs under benchmarks/" OFF)
option(BENCHDOCK_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})

add_subdirectory(sdk)

include(cmake/build_options.cmake)
if(BENCHDOCK_BUILD_HOST)
  add_subdirectory(host)
endif()
if(BENCHDOCK_BUILD_PLUGINS)
  add_subdirectory(plugins)
endif()
if(BENCHDOCK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BENCHDOCK_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
