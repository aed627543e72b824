# A stranger's project, which gbench_test.cpp builds with each release of libbenchmark.
cmake_minimum_required(VERSION 3.22)
project(stranger VERSION 2.1 LANGUAGES CXX)
add_subdirectory(${BENCHDOCK_SOURCE} benchdock)

benchdock_add_plugin(suite GOOGLE_BENCHMARK SOURCES suite.cpp)
benchdock_add_plugin(custom GOOGLE_BENCHMARK SOURCES custom_main.cpp MAIN_ARGUMENTS "two words" 70)
benchdock_add_plugin(awkward GOOGLE_BENCHMARK SOURCES awkward.cpp)
target_compile_definitions(awkward PRIVATE ${AWKWARD_DEFINITIONS})
add_executable(awkward_program awkward.cpp)
target_link_libraries(awkward_program PRIVATE benchmark::benchmark)
add_executable(original suite.cpp)
target_link_libraries(original PRIVATE benchmark::benchmark)
