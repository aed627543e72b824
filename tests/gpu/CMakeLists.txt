add_test_program(gpu_test SOURCES gpu_test.cpp LIBRARIES nlohmann_json::nlohmann_json LABEL gpu)

if(BENCHDOCK_CUDA_FOUND)
  add_test_plugin(gpu_faults SOURCES gpu_faults.cu)
  add_test_plugin(no_image SOURCES no_image.cu)
  set_target_properties(no_image_test_plugin PROPERTIES CUDA_ARCHITECTURES 87-real)  # only in Jetson Orin
  add_test_plugin(softmax_cuda SOURCES ${PROJECT_SOURCE_DIR}/examples/softmax_cuda.cu)
  add_test_program(without_gpu_test SOURCES without_gpu_test.cpp LIBRARIES product_support)
endif()
