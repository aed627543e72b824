# find_package(benchdock) reads this file. Every path is relative to it, so the installed tree can
# be moved.
include(${CMAKE_CURRENT_LIST_DIR}/benchdockTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/benchdock_add_check.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/benchdock_add_plugin.cmake)
set_property(GLOBAL PROPERTY BENCHDOCK_GBENCH_BRIDGE ${CMAKE_CURRENT_LIST_DIR}/gbench)

file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR} benchdock_PROGRAM)
cmake_path(SET benchdock_PROGRAM NORMALIZE ${benchdock_PROGRAM}/../../../bin/benchdock)
if(EXISTS ${benchdock_PROGRAM} AND NOT TARGET benchdock::benchdock)
  add_executable(benchdock::benchdock IMPORTED)
  set_target_properties(benchdock::benchdock PROPERTIES IMPORTED_LOCATION ${benchdock_PROGRAM})
  set_property(GLOBAL PROPERTY BENCHDOCK_LINK_PROGRAM ${benchdock_PROGRAM})
endif()
