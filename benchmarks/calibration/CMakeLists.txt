find_package(benchmark REQUIRED)

# calibrate.py makes its own builds of these sources, with edits. This one is for running by hand.
add_library(calibration_workloads STATIC extra_work.cpp loops.cpp ordinary.cpp workloads.cpp)
benchdock_add_plugin(calibration SOURCES plugin.cpp LIBRARIES calibration_workloads)
add_executable(calibration_hungry hungry.cpp)
target_compile_definitions(calibration_hungry PRIVATE MORE=0)
target_link_libraries(calibration_hungry PRIVATE benchdock::sdk)
add_executable(calibration_google google.cpp)
target_link_libraries(calibration_google PRIVATE calibration_workloads benchmark::benchmark)
