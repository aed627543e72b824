# Gives a plugin and the project's own libraries their code layouts, by putting `benchdock link`
# before each link command.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

# benchdock_add_layouts(PLUGIN COUNT)
#
# The work waits for the end of the top folder, by when the plugin has all its libraries.
function(benchdock_add_layouts plugin count)
  if(NOT count MATCHES "^(auto|[1-9][0-9]*)$" OR count GREATER 256)
    message(FATAL_ERROR "LAYOUTS of ${plugin} must be auto or a count from 1 to 256, got \"${count}\"")
  endif()
  # In a build that benchdock runs, the compiler's wrapper adds layouts unless it is told not to.
  if(NOT count EQUAL 1 OR DEFINED ENV{BENCHDOCK_BUILD_DIR})
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                              CALL benchdock_apply_layouts [[${plugin}]] ${count})")
  endif()
endfunction()

# Sets `result` to the targets of this build that `target` links, directly or through others.
function(benchdock_own_targets result target)
  set(found ${target})
  set(next 0)
  set(size 1)
  while(next LESS size)
    list(GET found ${next} current)
    foreach(property IN ITEMS LINK_LIBRARIES INTERFACE_LINK_LIBRARIES SOURCES)
      get_property(items TARGET ${current} PROPERTY ${property})
      if(property STREQUAL SOURCES)
        list(FILTER items INCLUDE REGEX "TARGET_OBJECTS:")
      endif()
      # A name may stand inside a generator expression, such as $<LINK_ONLY:name>.
      string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${items}")
      foreach(name IN LISTS names)
        if(NOT TARGET ${name})
          continue()
        endif()
        get_property(imported TARGET ${name} PROPERTY IMPORTED)
        get_property(name TARGET ${name} PROPERTY NAME)  # An alias gives its target's name.
        if(NOT imported AND NOT name IN_LIST found)
          list(APPEND found ${name})
        endif()
      endforeach()
    endforeach()
    math(EXPR next "${next} + 1")
    list(LENGTH found size)
  endwhile()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

function(benchdock_apply_layouts plugin count)
  get_property(program GLOBAL PROPERTY BENCHDOCK_LINK_PROGRAM)
  if(NOT program)
    find_program(BENCHDOCK_PROGRAM benchdock)
    set(program ${BENCHDOCK_PROGRAM})
  endif()
  if(NOT program OR CMAKE_CROSSCOMPILING OR NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    message(STATUS "${plugin} gets one code layout. More need a native build with Make or Ninja, "
                   "and the benchdock program on the PATH or in BENCHDOCK_PROGRAM")
    return()
  endif()

  get_property(builder GLOBAL PROPERTY BENCHDOCK_LINK_TARGET)
  benchdock_own_targets(targets ${plugin})
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "^(MODULE|SHARED|STATIC|OBJECT)_LIBRARY$")
      # With a section for each function and each variable, each can be placed by itself.
      target_compile_options(${target} PRIVATE
                             "$<$<COMPILE_LANGUAGE:C,CXX>:-ffunction-sections;-fdata-sections>")
    endif()
    # In its own copy of a project, benchdock can make a static library fit to go into a plugin.
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$" AND DEFINED ENV{BENCHDOCK_BUILD_DIR})
      set_property(TARGET ${target} PROPERTY POSITION_INDEPENDENT_CODE ON)
    endif()
    get_property(launcher TARGET ${target} PROPERTY RULE_LAUNCH_LINK)
    if(type MATCHES "^(MODULE|SHARED)_LIBRARY$" AND NOT launcher MATCHES " link --layouts ")
      # Unlike <LANG>_LINKER_LAUNCHER, this property also serves CUDA.
      set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK
                   "${launcher} \"${program}\" link --layouts ${count} --")
      # With link-time optimisation, the link makes the sections.
      target_link_options(${target} BEFORE PRIVATE "LINKER:--build-id"
                          "$<$<LINK_LANGUAGE:C,CXX>:-ffunction-sections;-fdata-sections>")
      set_property(TARGET ${target} APPEND PROPERTY ADDITIONAL_CLEAN_FILES $<TARGET_FILE:${target}>.layouts)
      if(builder)
        add_dependencies(${target} ${builder})
      endif()
    endif()
  endforeach()
endfunction()
