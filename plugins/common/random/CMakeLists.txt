add_library(philox INTERFACE)
target_include_directories(philox INTERFACE ${PROJECT_SOURCE_DIR}/plugins)
