add_subdirectory(random)
add_subdirectory(compute)
add_subdirectory(accumulate_n)
add_subdirectory(truncated_normal)
