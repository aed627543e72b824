add_library(bridge STATIC streams.cpp tensors.cpp)
target_link_libraries(bridge PUBLIC pipeline benchdock::sdk)
set_target_properties(bridge PROPERTIES UNITY_BUILD ON)
