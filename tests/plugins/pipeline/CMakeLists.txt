# What the tests of the three plugins that are built on pipelines share.
add_library(pipeline_testing STATIC elements.cpp random_pipeline.cpp)
target_link_libraries(pipeline_testing PUBLIC pipeline GTest::gmock)
target_include_directories(pipeline_testing PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(pipeline_testing PRIVATE -O1)

add_test_program(pipeline_test LABEL threads
  SOURCES allocation_test.cpp checkpoint_test.cpp stages_test.cpp threads_test.cpp
  LIBRARIES pipeline_testing bridge resampling_core choose_fastest_core)
set_target_properties(pipeline_testing pipeline_test PROPERTIES UNITY_BUILD ON)
