# Finds the CUDA toolkit and sets build defaults for plugins that have .cu files.
include(CheckLanguage)

# benchdock_find_cuda()
#
# Enables the CUDA language if there is a toolkit that works, and sets BENCHDOCK_CUDA_FOUND.
macro(benchdock_find_cuda)
  find_program(BENCHDOCK_NVCC nvcc PATHS /usr/local/cuda/bin)
  if(BENCHDOCK_NVCC AND NOT DEFINED ENV{CUDACXX})
    set(ENV{CUDACXX} ${BENCHDOCK_NVCC})
  endif()
  check_language(CUDA)
  set(BENCHDOCK_CUDA_FOUND OFF)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    set(BENCHDOCK_CUDA_FOUND ON)
  endif()
endmacro()

# benchdock_choose_cuda_architectures(RESULT NVCC)
#
# Chooses from what that nvcc can build: the older of sm_70 and sm_75, whose code runs on both, then
# sm_80 and sm_90. The last also has PTX, for later GPUs. RESULT is empty if nvcc does not tell.
function(benchdock_choose_cuda_architectures result nvcc)
  execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
  set(chosen "")
  foreach(generation IN ITEMS "7[05]" 80 90)
    if(known MATCHES "compute_(${generation})\n")
      list(APPEND chosen ${CMAKE_MATCH_1}-real)
    endif()
  endforeach()
  string(REGEX REPLACE "-real$" "" chosen "${chosen}")
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()

# benchdock_set_cuda_defaults(TARGET)
#
# Links the CUDA runtime statically, so that the plugin loads on a machine with no driver. Builds
# for the architectures that are chosen above, unless CMAKE_CUDA_ARCHITECTURES or CUDAARCHS names
# others.
function(benchdock_set_cuda_defaults target)
  set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  # CUDA_STANDARD would otherwise follow CMAKE_CXX_STANDARD, and CMake 3.25 refuses 20 for CUDA.
  if(NOT DEFINED CMAKE_CUDA_STANDARD)
    set_target_properties(${target} PROPERTIES CUDA_STANDARD 17)
  endif()

  # When the user names no architecture, CMake caches the compiler's default with the help text
  # "CUDA architectures". That text is how we tell a default from the user's choice.
  get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  if(help STREQUAL "CUDA architectures" AND NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set_property(CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING "From CUDAARCHS")
  elseif(help STREQUAL "CUDA architectures" AND
         CMAKE_CUDA_ARCHITECTURES STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    benchdock_choose_cuda_architectures(chosen ${CMAKE_CUDA_COMPILER})
    if(chosen)
      set(CMAKE_CUDA_ARCHITECTURES "${chosen}" CACHE STRING "The GPUs to build for" FORCE)
    endif()
  endif()
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
endfunction()
