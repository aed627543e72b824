find_package(benchmark REQUIRED)

benchdock_add_plugin(framework SOURCES plugin.cpp)
add_executable(framework_google google.cpp)
target_link_libraries(framework_google PRIVATE benchmark::benchmark)
