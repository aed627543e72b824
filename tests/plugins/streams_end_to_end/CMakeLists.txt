# Strangers' plugins: they see only the SDK, and one has another std::string than the project's.
add_test_plugin(stranger SOURCES stranger.cpp)
set_target_properties(stranger_test_plugin PROPERTIES CXX_STANDARD 17)
target_compile_definitions(stranger_test_plugin PRIVATE _GLIBCXX_USE_CXX11_ABI=0)
add_test_plugin(countdown SOURCES countdown.c)

add_test_program(streams_end_to_end_test SOURCES streams_test.cpp LIBRARIES product_support)
add_dependencies(streams_end_to_end_test
  choose_fastest control_flow resampling countdown_test_plugin stranger_test_plugin)
