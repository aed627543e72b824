find_package(Boost REQUIRED CONFIG)

add_library(resampling_core STATIC inputs.cpp odds.cpp resample.cpp shares.cpp)
target_link_libraries(resampling_core PUBLIC pipeline PRIVATE compute Boost::headers)

add_bundled_plugin(resampling SOURCES cases.cpp check.cpp plugin.cpp LIBRARIES resampling_core bridge)
set_target_properties(resampling resampling_core PROPERTIES UNITY_BUILD ON)
