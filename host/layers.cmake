# benchdock_add_layer(NAME [USES layer...] [LIBRARIES target...] [APART file...] [PARTS count])
#
# Builds the folder host/NAME as the library benchdock_NAME. Its code can include its own headers,
# those of the layers in USES, and those of `support` and `model`. Any other include is not found.
#
# The rule holds because host/ itself is on no include path. Each layer exports a folder in the
# build tree that contains only a link to the layer's sources. USES links privately, so a layer does
# not inherit the folders of the layers that its dependencies use.
function(benchdock_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PARTS" "USES;LIBRARIES;APART")
  set(target benchdock_${name})
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/programs/[^/]*$")
  add_library(${target} STATIC ${sources})

  set(headers ${CMAKE_CURRENT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${folder} ${headers}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${headers})

  # A layer must be added after the layers that it uses, which rules out a dependency cycle.
  foreach(used IN LISTS arg_USES)
    if(NOT TARGET benchdock_${used})
      message(FATAL_ERROR "the layer ${name} cannot use ${used}, which does not come before it")
    endif()
    target_link_libraries(${target} PRIVATE benchdock_${used})
  endforeach()
  foreach(base IN ITEMS support model)
    if(TARGET benchdock_${base} AND NOT base STREQUAL name)
      target_link_libraries(${target} PUBLIC benchdock_${base})
    endif()
  endforeach()
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
  target_compile_definitions(${target} PRIVATE BENCHDOCK_VERSION="${PROJECT_VERSION}")

  # A layer compiles as one unity build, which takes a fifth of the time of separate files. A
  # release build uses -O1, which halves the time again. The files in APART compile separately.
  # A large layer is cut into PARTS, so that an edit compiles less. Each part adds about 6 s to a
  # cold build, most of it for templates, of which a precompiled header saves only 1 s.
  set(batch 0)
  if(arg_PARTS)
    list(LENGTH sources count)
    math(EXPR batch "(${count} + ${arg_PARTS} - 1) / ${arg_PARTS}")
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  list(TRANSFORM arg_APART PREPEND ${folder}/)
  set_source_files_properties(${arg_APART} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
