set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS program_options CONFIG)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libdw libelf)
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
  PRIVATE PkgConfig::elfutils Boost::program_options yaml-cpp::yaml-cpp Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(benchdock_host PRIVATE
  BENCHDOCK_VERSION="${PROJECT_VERSION}")

# Each folder compiles as one unit, which takes a fifth of the time.
set_target_properties(benchdock_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set(folders analysis cli engine engine/measure engine/slurm model planning planning/catalog
            planning/manifest protocol report stats store supervisor support worker worker/call worker/streams)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(MAKE_C_IDENTIFIER ${folder} group)
  target_sources(benchdock_host PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()

# What runs inside timed loops is optimised in full. The rest compiles in half the time at -O1.
file(GLOB sources CONFIGURE_DEPENDS worker/runtime/*.cpp)
add_library(benchdock_runtime OBJECT ${sources})
target_include_directories(benchdock_runtime PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(benchdock_runtime PRIVATE benchdock::sdk Boost::headers fmt::fmt-header-only)
target_compile_definitions(benchdock_runtime PRIVATE BOOST_DLL_USE_STD_FS)
set_target_properties(benchdock_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_sources(benchdock_host PRIVATE $<TARGET_OBJECTS:benchdock_runtime>)
target_compile_options(benchdock_runtime PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_options(benchdock_host PRIVATE $<$<CONFIG:Release>:-O1>)
include(report/page/page.cmake)
set_source_files_properties(support/elf.cpp support/symbols.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(benchdock_worker_program worker/programs/main.cpp)
add_library(benchdock_in_process MODULE worker/programs/in_process.cpp)
foreach(target benchdock_worker_program benchdock_in_process)
  target_link_libraries(${target} PRIVATE benchdock_host)
  target_link_options(${target} PRIVATE LINKER:--as-needed)
endforeach()
set_target_properties(benchdock_worker_program PROPERTIES
  OUTPUT_NAME benchdock-worker RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/benchdock)
set_target_properties(benchdock_in_process PROPERTIES
  PREFIX "" OUTPUT_NAME in_process LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/benchdock)

add_library(benchdock_count_allocations MODULE worker/runtime/count_allocations.c)
target_link_libraries(benchdock_count_allocations PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(benchdock_count_allocations PRIVATE -fno-sanitize=all -fno-builtin)
target_link_options(benchdock_count_allocations PRIVATE -fno-sanitize=all)
set_target_properties(benchdock_count_allocations PROPERTIES
  PREFIX "" OUTPUT_NAME count_allocations LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/benchdock)

add_executable(benchdock main.cpp)
add_executable(benchdock::benchdock ALIAS benchdock)
target_link_libraries(benchdock PRIVATE benchdock_host)
add_dependencies(benchdock benchdock_count_allocations benchdock_worker_program benchdock_in_process)
set_target_properties(benchdock PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(share ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${share}/benchdock)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/manifests ${share}/benchdock/manifests SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sdk/templates ${share}/benchdock/templates SYMBOLIC)

if(BENCHDOCK_INSTALL)
  install(TARGETS benchdock RUNTIME DESTINATION bin)
  install(TARGETS benchdock_count_allocations benchdock_worker_program benchdock_in_process
          DESTINATION lib/benchdock)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/manifests ${PROJECT_SOURCE_DIR}/sdk/templates
          DESTINATION share/benchdock)

  # What the program writes from its own tables. A cross build cannot run it.
  function(install_generated kind file)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY ${share}/${folder})
    add_custom_command(TARGET benchdock POST_BUILD
                       COMMAND benchdock generate ${kind} > ${share}/${file} VERBATIM)
    install(FILES ${share}/${file} DESTINATION share/${folder})
  endfunction()
  if(NOT CMAKE_CROSSCOMPILING)
    install_generated(man man/man1/benchdock.1)
    install_generated(bash bash-completion/completions/benchdock)
    install_generated(zsh zsh/vendor-completions/_benchdock)
    install_generated(schema benchdock/manifest.schema.json)
  endif()
endif()
