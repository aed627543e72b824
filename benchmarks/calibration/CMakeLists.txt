find_package(benchmark REQUIRED)

add_library(calibration_workloads STATIC ordinary.cpp workloads.cpp)
benchdock_add_plugin(calibration SOURCES plugin.cpp LIBRARIES calibration_workloads)
add_executable(calibration_google google.cpp)
target_link_libraries(calibration_google PRIVATE calibration_workloads benchmark::benchmark)
