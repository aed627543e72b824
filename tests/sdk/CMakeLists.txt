add_subdirectory(gpu_timer)
add_subdirectory(streams)
