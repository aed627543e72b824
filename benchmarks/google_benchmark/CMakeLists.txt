find_package(benchmark 1.7.1 REQUIRED)
benchdock_add_plugin(agreement GOOGLE_BENCHMARK SOURCES agreement.cpp)
add_executable(agreement_original agreement.cpp)
target_link_libraries(agreement_original PRIVATE benchmark::benchmark)
