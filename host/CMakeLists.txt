set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS program_options CONFIG)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# Workers run this executable, and a plugin gets any shared library that it has already loaded in
# place of its own. So it links as few as it can.
add_library(benchdock_host STATIC)
target_include_directories(benchdock_host PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(benchdock_host
  PUBLIC benchdock::sdk nlohmann_json::nlohmann_json fmt::fmt-header-only
  PRIVATE Boost::program_options yaml-cpp::yaml-cpp Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(benchdock_host PRIVATE
  BOOST_DLL_USE_STD_FS BENCHDOCK_VERSION="${PROJECT_VERSION}")

# Each folder compiles as one unit, which takes a fifth of the time.
set_target_properties(benchdock_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set(folders base call catalog cli manifest measure plan report results runtime stats worker)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(benchdock_host PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
if(CMAKE_BUILD_TYPE STREQUAL Release)
  target_compile_options(benchdock_host PRIVATE -O2)
endif()
include(report/page/page.cmake)
