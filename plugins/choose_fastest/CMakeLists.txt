add_library(choose_fastest_core STATIC
  adaptive.cpp branch.cpp once.cpp shared_input.cpp stream.cpp timings.cpp workloads.cpp)
target_link_libraries(choose_fastest_core PUBLIC pipeline)

add_bundled_plugin(choose_fastest SOURCES cases.cpp plugin.cpp LIBRARIES choose_fastest_core bridge)
set_target_properties(choose_fastest choose_fastest_core PROPERTIES UNITY_BUILD ON)
