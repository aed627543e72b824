add_library(accumulate_n_library STATIC
  plain.cpp simd.cpp step/expected_sum.cpp step/link.cpp step/step.cpp)
target_link_libraries(accumulate_n_library PUBLIC compute PRIVATE vectors Eigen3::Eigen TBB::tbb)

add_bundled_plugin(accumulate_n
  SOURCES accumulate_op.cpp add_n_op.cpp plugin.cpp rule.cpp trials.cpp
  LIBRARIES accumulate_n_library fmt::fmt)

add_cuda_sources(accumulate_n cuda_impl.cu kernel.cu)
set_target_properties(accumulate_n PROPERTIES UNITY_BUILD ON)
