find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)
include(support/script_tests.cmake)

add_custom_target(threads_tests)

# add_test_program(NAME SOURCES file... [LIBRARIES target...] [LABEL label])
# The label `threads` marks what CI also runs under ThreadSanitizer.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE GTest::gmock_main ${arg_LIBRARIES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE TEST_DATA_DIR="${PROJECT_SOURCE_DIR}/tests/data"
                                             TEST_BUILD_DIR="${PROJECT_BINARY_DIR}")
  # Tests compile in a third of the time at -O0; the code under test keeps the build's own level.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  if(arg_LABEL)
    set(label LABELS ${arg_LABEL})
  endif()
  if(arg_LABEL STREQUAL threads)
    add_dependencies(threads_tests ${name})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600 ${label})
endfunction()

# add_test_plugin(NAME SOURCES file... [LIBRARIES target...]) builds test_plugins/NAME.so, as the
# target NAME_test_plugin.
function(add_test_plugin name)
  benchdock_add_plugin(${name}_test_plugin ${ARGN} LAYOUTS 1)
  set_target_properties(${name}_test_plugin PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test_plugins)
  target_compile_options(${name}_test_plugin PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:-O1>)
endfunction()

# For tests that drive the real program: support/product.hpp.
add_library(product_support STATIC support/product.cpp)
target_include_directories(product_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(product_support PUBLIC GTest::gmock nlohmann_json::nlohmann_json)
target_compile_options(product_support PRIVATE -O0)
target_compile_definitions(product_support PRIVATE
  TEST_BUILD_DIR="${PROJECT_BINARY_DIR}" TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_subdirectory(sdk)
if(BENCHDOCK_BUILD_HOST)
  add_dependencies(product_support benchdock catch2_harness figures_harness google_benchmark_harness)
  add_subdirectory(host)
endif()
if(BENCHDOCK_BUILD_PLUGINS)
  add_subdirectory(gpu)
  add_subdirectory(plugins)
endif()
if(BENCHDOCK_BUILD_HOST AND BENCHDOCK_BUILD_PLUGINS)
  add_subdirectory(docs)
  add_subdirectory(packages)
  add_subdirectory(promises)
  if(TARGET _runtime)
    add_subdirectory(python)
  endif()
endif()

option(BENCHDOCK_BUILD_FUZZERS "Build the fuzzers, which need clang" OFF)
if(BENCHDOCK_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
