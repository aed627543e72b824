add_subdirectory(eigen)
add_subdirectory(abi)
add_subdirectory(gpu_timer)
add_subdirectory(streams)

if(BENCHDOCK_BUILD_HOST AND BENCHDOCK_BUILD_PLUGINS AND BENCHDOCK_INSTALL)
  add_subdirectory(outside)
endif()
