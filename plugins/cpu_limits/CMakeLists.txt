add_library(cpu_limits_library STATIC loops.cpp)
target_link_libraries(cpu_limits_library PUBLIC compute PRIVATE vectors)

add_bundled_plugin(cpu_limits SOURCES plugin.cpp LIBRARIES cpu_limits_library)
