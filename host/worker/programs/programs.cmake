# Builds the worker executable and four modules. All go in lib/benchdock, where the supervisor looks
# for them.

# The worker runtime runs inside timed loops, so unlike the other layers it is optimised in full.
target_compile_options(benchdock_worker PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_definitions(benchdock_worker PRIVATE BOOST_DLL_USE_STD_FS)

# If a process has already loaded a shared library, a plugin gets that copy instead of its own. So
# these two targets link only the C and C++ runtimes: --as-needed drops the libraries of `support`.
add_executable(benchdock_worker_program ${CMAKE_CURRENT_LIST_DIR}/main.cpp)
add_library(benchdock_in_process MODULE ${CMAKE_CURRENT_LIST_DIR}/in_process.cpp)
foreach(target IN ITEMS benchdock_worker_program benchdock_in_process)
  target_link_libraries(${target} PRIVATE benchdock_worker benchdock_protocol)
  target_link_options(${target} PRIVATE LINKER:--as-needed LINKER:--gc-sections)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# These three are preloaded, and so may come before a sanitizer's runtime.
set(guards ${CMAKE_CURRENT_LIST_DIR}/claims.c ${CMAKE_CURRENT_LIST_DIR}/restarted_calls.c)
add_library(benchdock_guards MODULE ${guards})
add_library(benchdock_clock_agent MODULE ${CMAKE_CURRENT_LIST_DIR}/clock_agent.c ${guards})
add_library(benchdock_count_allocations MODULE ${CMAKE_CURRENT_LIST_DIR}/count_allocations.c)
foreach(name IN ITEMS guards clock_agent count_allocations)
  target_link_libraries(benchdock_${name} PRIVATE ${CMAKE_DL_LIBS})
  target_compile_options(benchdock_${name} PRIVATE -fno-sanitize=all -fno-builtin -fexceptions)
  target_link_options(benchdock_${name} PRIVATE -fno-sanitize=all)
endforeach()
set_target_properties(benchdock_guards benchdock_clock_agent benchdock_count_allocations
                      PROPERTIES C_VISIBILITY_PRESET hidden)
# A sanitizer's runtime stands in for the same calls.
if(NOT BENCHDOCK_SANITIZE)
  target_sources(benchdock_worker_program PRIVATE ${guards})
  target_compile_options(benchdock_worker_program PRIVATE -fexceptions)
  target_link_libraries(benchdock_worker_program PRIVATE ${CMAKE_DL_LIBS})
endif()

set(worker_programs benchdock_worker_program benchdock_in_process benchdock_clock_agent
    benchdock_count_allocations benchdock_guards)
set(worker_files benchdock-worker in_process clock_agent count_allocations guards)
foreach(target file IN ZIP_LISTS worker_programs worker_files)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/benchdock
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/benchdock)
endforeach()
