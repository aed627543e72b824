find_package(Boost REQUIRED CONFIG)
find_package(Threads REQUIRED)

add_library(pipeline STATIC
  batch.cpp checkpoint.cpp columns.cpp drain.cpp filter.cpp function.cpp map.cpp parallel_map.cpp
  prefetch.cpp repeat.cpp sources.cpp stats.cpp stream.cpp tensor.cpp type.cpp window.cpp)
target_link_libraries(pipeline PUBLIC philox fmt::fmt Threads::Threads PRIVATE Boost::headers)
set_target_properties(pipeline PROPERTIES UNITY_BUILD ON)
