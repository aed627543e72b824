add_test_program(docs_tests SOURCES commands_test.cpp generated_test.cpp references_test.cpp
                 LIBRARIES product_support)
add_dependencies(docs_tests sorting_test_plugin)
set_target_properties(docs_tests PROPERTIES UNITY_BUILD ON)
target_compile_definitions(docs_tests PRIVATE
  PYTHON="${BENCHDOCK_PYTHON}" $<$<BOOL:${BENCHDOCK_INSTALL}>:BENCHDOCK_INSTALLS>)
