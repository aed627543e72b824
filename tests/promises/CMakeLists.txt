# Checks this version against each release that tests/data keeps. The README there has the details.
add_test_program(promises_tests
                 SOURCES commands_test.cpp names_test.cpp release.cpp saved_files_test.cpp
                 LIBRARIES product_support)
set_target_properties(promises_tests PROPERTIES UNITY_BUILD ON)
string(REPLACE "," "+" sanitizers "${BENCHDOCK_SANITIZE}")  # A comma would split the expression.
target_compile_definitions(promises_tests PRIVATE
  HAS_CUDA=$<BOOL:${BENCHDOCK_CUDA_FOUND}>
  HAS_SANITIZER=$<BOOL:${sanitizers}>
  HAS_INSTALL_RULES=$<BOOL:${BENCHDOCK_INSTALL}>)

file(GLOB releases CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/data/release_*)
foreach(folder IN LISTS releases)
  cmake_path(GET folder FILENAME release)

  # This build stands for a plugin that was compiled at the time of the release. It does not use
  # add_test_plugin, which would bring in the current headers. Its code is never edited, so a newer
  # compiler's warnings are turned off.
  add_library(${release}_frozen MODULE ${folder}/plugin.cpp)
  target_include_directories(${release}_frozen PRIVATE ${folder}/include)
  target_compile_options(${release}_frozen PRIVATE -O1 -w)
  target_link_options(${release}_frozen PRIVATE LINKER:--build-id)
  set_target_properties(${release}_frozen PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test_plugins)

  # This build shows that the same source compiles with the current headers. It is also the
  # candidate in comparisons, which saves a third build.
  add_test_plugin(${release}_recompiled SOURCES ${folder}/plugin.cpp)
  target_compile_definitions(${release}_recompiled_test_plugin PRIVATE CANDIDATE)

  set(plugins ${release}_frozen ${release}_recompiled_test_plugin)
  set_target_properties(${plugins} PROPERTIES CXX_STANDARD 17)
  add_dependencies(promises_tests ${plugins})
endforeach()
