set(Boost_USE_STATIC_LIBS ON CACHE BOOL "Link Boost statically")
benchdock_require(Boost 1.74 CONFIG COMPONENTS program_options)
benchdock_require(fmt 9.1)
benchdock_require(nlohmann_json 3.10)
find_package(PkgConfig REQUIRED)
pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libdw>=0.188 libelf)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd>=1.5)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser>=2.3)
find_package(Threads REQUIRED)
benchdock_require(yaml-cpp 0.7)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

include(layers.cmake)

# The layers, from the bottom up. docs/architecture.md says what belongs in each.
benchdock_add_layer(support LIBRARIES Boost::headers PkgConfig::elfutils ${CMAKE_DL_LIBS}
                    APART elf.cpp loaders.cpp symbols.cpp)
target_link_libraries(benchdock_support
  PUBLIC benchdock::sdk nlohmann_json::nlohmann_json fmt::fmt-header-only)
benchdock_add_layer(model)
benchdock_add_layer(protocol)
benchdock_add_layer(worker USES protocol LIBRARIES Boost::headers Threads::Threads ${CMAKE_DL_LIBS})
benchdock_add_layer(supervisor USES protocol LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
benchdock_add_layer(planning LIBRARIES yaml-cpp::yaml-cpp)
benchdock_add_layer(stats LIBRARIES Boost::headers)
benchdock_add_layer(verdict USES stats)
benchdock_add_layer(analysis USES stats verdict)
benchdock_add_layer(store LIBRARIES benchdock_gbench_parsing)
benchdock_add_layer(report USES analysis LIBRARIES benchdock_gbench_parsing APART page/page.cpp)
benchdock_add_layer(builds LIBRARIES Boost::headers PkgConfig::elfutils PkgConfig::zstd Threads::Threads
                    APART fingerprints/piece_graph.cpp fingerprints/take_fingerprints.cpp)
benchdock_add_layer(sides USES builds planning)
benchdock_add_layer(reach USES builds sides)
benchdock_add_layer(profiler LIBRARIES Boost::headers PkgConfig::elfutils Threads::Threads ${CMAKE_DL_LIBS})
benchdock_add_layer(engine USES analysis builds planning profiler protocol reach sides stats store supervisor
                    verdict LIBRARIES Boost::headers PARTS 3)
benchdock_add_layer(cli USES engine report store LIBRARIES Boost::program_options)

include(report/page/page.cmake)
include(worker/programs/programs.cmake)

# muparser links OpenMP's runtime, which acts on the user's OMP_ variables as soon as it is loaded.
# So it is kept in a module, which only a manifest with `where` loads.
add_library(benchdock_constraints MODULE planning/programs/constraints.cpp)
target_link_libraries(benchdock_constraints PRIVATE benchdock_planning PkgConfig::muparser)
target_link_options(benchdock_constraints PRIVATE LINKER:--as-needed LINKER:--gc-sections)
target_compile_options(benchdock_constraints PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(benchdock_constraints PROPERTIES
  PREFIX "" OUTPUT_NAME constraints LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/benchdock)

add_executable(benchdock main.cpp)
add_executable(benchdock::benchdock ALIAS benchdock)
target_link_libraries(benchdock PRIVATE benchdock_cli)
add_dependencies(benchdock ${worker_programs} benchdock_constraints)
set_target_properties(benchdock PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Plugins in this build get their layouts from this program.
set_property(GLOBAL PROPERTY BENCHDOCK_LINK_PROGRAM ${PROJECT_BINARY_DIR}/bin/benchdock)
set_property(GLOBAL PROPERTY BENCHDOCK_LINK_TARGET benchdock)

set(share ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${share}/benchdock)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/manifests ${share}/benchdock/manifests SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sdk/templates ${share}/benchdock/templates SYMBOLIC)

if(BENCHDOCK_INSTALL)
  install(TARGETS benchdock RUNTIME DESTINATION bin)
  install(TARGETS ${worker_programs} benchdock_constraints DESTINATION lib/benchdock)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/manifests ${PROJECT_SOURCE_DIR}/sdk/templates
          DESTINATION share/benchdock)

  # Installs a file that `benchdock generate` writes, such as the man page. A cross build goes
  # without these files, because it cannot run the program.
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
