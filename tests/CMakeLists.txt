find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# add_test_program(NAME SOURCES file... [LIBRARIES target...] [LABEL label])
# The label `threads` marks what CI also runs under ThreadSanitizer.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE GTest::gmock_main ${arg_LIBRARIES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE TEST_DATA_DIR="${PROJECT_SOURCE_DIR}/tests/data")
  # Tests compile in half the time at -O1; the code under test keeps the build's own level.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
  if(arg_LABEL)
    set(label LABELS ${arg_LABEL})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600 ${label})
endfunction()

add_subdirectory(sdk/gpu_timer)
add_subdirectory(sdk/streams)
if(BENCHDOCK_BUILD_PLUGINS)
  add_subdirectory(plugins)
endif()
