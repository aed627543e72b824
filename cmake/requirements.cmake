# Checks for the oldest compilers and libraries that will do. docs/reference/installing.md has the table.

function(benchdock_refuse what version found)
  message(FATAL_ERROR "benchdock needs ${what} ${version} or later, and found ${found}. "
          "Install it, or name a newer one: a library's prefix in CMAKE_PREFIX_PATH, a compiler in "
          "CC and CXX. On an older system, use scripts/build-portable, which brings its own.")
endfunction()

# benchdock_require(PACKAGE VERSION [option of find_package...])
#
# It compares the versions itself, as some packages take a newer major version for an unfit one.
macro(benchdock_require package version)
  find_package(${package} QUIET ${ARGN})
  if(NOT ${package}_FOUND)
    benchdock_refuse(${package} ${version} none)
  elseif(${package}_VERSION AND ${package}_VERSION VERSION_LESS ${version})
    benchdock_refuse(${package} ${version} ${${package}_VERSION})
  endif()
endmacro()

# The SDK alone needs only C++17.
if(BENCHDOCK_BUILD_HOST OR BENCHDOCK_BUILD_PLUGINS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
    benchdock_refuse(g++ 12 ${CMAKE_CXX_COMPILER_VERSION})
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    benchdock_refuse(clang 16 ${CMAKE_CXX_COMPILER_VERSION})
  endif()
endif()
