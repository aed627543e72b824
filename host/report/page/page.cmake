# Joins the HTML report's parts and Chart.js into one file, which page.cpp embeds in the program.
find_file(BENCHDOCK_CHART_JS NAMES chart.umd.min.js chart.umd.js chart.min.js
          PATHS /usr/share/javascript/chart.js /usr/share/nodejs/chart.js/dist
          DOC "Chart.js 3 or 4, as one script")
if(NOT BENCHDOCK_CHART_JS)
  message(FATAL_ERROR "Chart.js is missing: install libjs-chart.js, or set BENCHDOCK_CHART_JS")
endif()

function(benchdock_read_parts variable)
  set(whole "")
  foreach(part IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH part BASE_DIRECTORY ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
    file(READ ${part} text)
    string(APPEND whole "${text}\n")
  endforeach()
  set(${variable} "${whole}" PARENT_SCOPE)
endfunction()

benchdock_read_parts(page_style page.css)
benchdock_read_parts(page_library ${BENCHDOCK_CHART_JS})
benchdock_read_parts(page_script
  elements.js charts.js gate.js answer.js intervals.js sweeps.js runs.js curves.js flames.js
  latency.js leaderboard.js winners.js fronts.js table.js main.js)
set(page_file ${CMAKE_CURRENT_BINARY_DIR}/page.html)
configure_file(${CMAKE_CURRENT_LIST_DIR}/page.html ${page_file} @ONLY)

set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/page.cpp PROPERTIES
  COMPILE_DEFINITIONS BENCHDOCK_PAGE_FILE="${page_file}" OBJECT_DEPENDS ${page_file})
