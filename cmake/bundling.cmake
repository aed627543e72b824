# Lets an installed copy bring its shared libraries, so that it needs only the system's C library.
set(BENCHDOCK_BUNDLE_FROM "" CACHE PATH "Install a copy of each library that is used from this folder")

if(BENCHDOCK_BUNDLE_FROM)
  # The paths lead from bin, lib/benchdock, its folders, the Python package, and the top of a wheel.
  # They are linked in from the start, because the code layouts are made from the same link.
  set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/benchdock/bundled $ORIGIN/bundled $ORIGIN/../bundled
                          $ORIGIN/../../bundled $ORIGIN/prefix/lib/benchdock/bundled)
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/benchdock)
  file(CREATE_LINK ${BENCHDOCK_BUNDLE_FROM} ${PROJECT_BINARY_DIR}/lib/benchdock/bundled SYMBOLIC)
endif()

function(benchdock_install_bundled_libraries)
  if(NOT BENCHDOCK_BUNDLE_FROM)
    return()
  endif()
  install(CODE "set(from [[${BENCHDOCK_BUNDLE_FROM}]])\nset(build [[${PROJECT_BINARY_DIR}]])")
  install(CODE "set(source [[${PROJECT_SOURCE_DIR}]])")
  install(CODE [[
    if(POLICY CMP0207)
      cmake_policy(SET CMP0207 NEW)
    endif()
    file(GLOB modules ${build}/lib/benchdock/plugins/*.so ${build}/lib/benchdock/harnesses/*.so
                      ${build}/lib/benchdock/constraints.so)
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${build}/bin/benchdock MODULES ${modules}
         RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX found_twice
         PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|util)[.]so")
    set(bundled "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/benchdock/bundled")
    file(MAKE_DIRECTORY ${bundled})
    # A wheel cannot hold links, so each file is copied under the name that is asked for.
    foreach(library IN LISTS libraries found_twice_FILENAMES)
      cmake_path(GET library FILENAME name)
      file(COPY_FILE ${from}/${name} ${bundled}/${name})
      execute_process(COMMAND strip --strip-debug ${bundled}/${name} COMMAND_ERROR_IS_FATAL ANY)
    endforeach()
    # Only a conda environment says where its libraries' licences are.
    if(EXISTS ${from}/../conda-meta)
      execute_process(COMMAND python3 ${source}/scripts/copy_licences.py ${from}/.. ${bundled}
                      COMMAND_ERROR_IS_FATAL ANY)
    endif()
  ]])
endfunction()
