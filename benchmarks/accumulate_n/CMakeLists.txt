benchdock_add_plugin(accumulate_n_limits SOURCES limits.cpp read_all.cpp LIBRARIES compute vectors)
target_include_directories(accumulate_n_limits PRIVATE .)
