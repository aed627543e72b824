add_test_program(choose_fastest_test LABEL threads SOURCES elements_test.cpp policy_test.cpp
                 LIBRARIES pipeline_testing choose_fastest_core)
set_target_properties(choose_fastest_test PROPERTIES UNITY_BUILD ON)
