# How the project's own code is compiled, and where its outputs go.
option(BENCHDOCK_WERROR "Treat compiler warnings as errors" OFF)
set(BENCHDOCK_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Designated initialisers that leave fields at their defaults are the house style, and g++ 12
# reports overlaps in std::string's own code (GCC bug 105329). clang 19 finds a deprecated call
# inside libstdc++ 12's stable_sort.
set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
             $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
             $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${BENCHDOCK_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>")

if(BENCHDOCK_SANITIZE)
  set(sanitize -fsanitize=${BENCHDOCK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitize}>")
  add_link_options(-fsanitize=${BENCHDOCK_SANITIZE})
endif()

# CUDA is optional. The sanitizers do not reach its code, so their builds leave it out.
option(BENCHDOCK_CUDA "Build the GPU code if a CUDA toolkit is found" ON)
set(BENCHDOCK_CUDA_FOUND OFF)
if(BENCHDOCK_CUDA AND BENCHDOCK_BUILD_PLUGINS AND NOT BENCHDOCK_SANITIZE)
  benchdock_find_cuda()
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  set(warnings -Xcompiler=-Wall,-Wextra $<$<BOOL:${BENCHDOCK_WERROR}>:-Werror=all-warnings>)
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${warnings}>")
endif()

# The build folder has the layout of an installed copy, so the program finds its plugins in both.
set(BENCHDOCK_PLUGIN_DIR lib/benchdock/plugins)
