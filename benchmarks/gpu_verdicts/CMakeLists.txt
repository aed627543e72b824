if(BENCHDOCK_CUDA_FOUND)
  benchdock_add_plugin(gpu_verdicts SOURCES verdicts.cu)
endif()
