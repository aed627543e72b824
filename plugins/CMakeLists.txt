benchdock_require(Eigen3 3.4 NO_MODULE)
benchdock_require(fmt 9.1)
benchdock_require(hwy 1.0.3)
benchdock_require(TBB 2021.8)

# Calls benchdock_add_plugin, and puts the plugin in the folder that benchdock searches. Its
# manifests are those in manifests/NAME.
function(add_bundled_plugin name)
  benchdock_add_plugin(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${BENCHDOCK_PLUGIN_DIR})
  target_compile_definitions(${name} PRIVATE BENCHDOCK_VERSION="${PROJECT_VERSION}")
  set(destination)
  if(BENCHDOCK_INSTALL)
    set(destination ${BENCHDOCK_PLUGIN_DIR})
  endif()
  file(GLOB manifests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/manifests/${name}/*.yaml)
  benchdock_add_suite(${name} "${manifests}" "" "${destination}")
endfunction()

# add_cuda_sources(PLUGIN file...)
#
# Adds CUDA sources to a plugin if a CUDA toolkit was found, and otherwise does nothing.
function(add_cuda_sources plugin)
  if(BENCHDOCK_CUDA_FOUND)
    target_sources(${plugin} PRIVATE ${ARGN})
    target_compile_definitions(${plugin} PRIVATE BENCHDOCK_WITH_CUDA)
    benchdock_set_cuda_defaults(${plugin})
  endif()
endfunction()

add_subdirectory(common/random)
add_subdirectory(common/compute)
add_subdirectory(accumulate_n)
add_subdirectory(cpu_limits)
add_subdirectory(truncated_normal)
if(BENCHDOCK_CUDA_FOUND)
  add_subdirectory(gpu_limits)
endif()
add_subdirectory(common/pipeline)
add_subdirectory(common/bridge)
add_subdirectory(resampling)
add_subdirectory(choose_fastest)
add_subdirectory(control_flow)
