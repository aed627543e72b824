add_subdirectory(cluster)
add_subdirectory(report)
