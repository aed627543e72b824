add_library(truncated_normal_library STATIC
  fault.cpp goodness_of_fit.cpp reference.cpp simd.cpp uniformity.cpp)
target_link_libraries(truncated_normal_library PUBLIC compute fmt::fmt PRIVATE vectors)

add_bundled_plugin(truncated_normal SOURCES op.cpp plugin.cpp trials.cpp
                   LIBRARIES truncated_normal_library)

add_cuda_sources(truncated_normal cuda_impl.cu kernel.cu)
set_target_properties(truncated_normal PROPERTIES UNITY_BUILD ON)
