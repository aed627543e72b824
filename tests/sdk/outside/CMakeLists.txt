# These build their own plugins, with other compilers and from outside the checkout.
add_test_program(outside_tests SOURCES boundary_test.cpp gbench_test.cpp getting_started_test.cpp
                 LIBRARIES product_support LABEL scripts)
set_target_properties(outside_tests PROPERTIES UNITY_BUILD ON)
target_compile_definitions(outside_tests PRIVATE OUTSIDE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
