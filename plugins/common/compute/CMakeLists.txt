# The settings for code that uses Highway. SVE and RVV are disabled because their vectors cannot be
# members of a struct, so Arm uses NEON. SSSE3 would only add compile time. Floating-point
# contraction is off so that a formula rounds the same way wherever it is inlined.
add_library(vectors INTERFACE)
target_link_libraries(vectors INTERFACE hwy::hwy)
target_include_directories(vectors INTERFACE ${PROJECT_SOURCE_DIR}/plugins)
target_compile_definitions(vectors INTERFACE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_compile_options(vectors INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
# Highway compiles NEON code with +crypto, which g++ does not pass on to implicit constructors. None
# of those instructions is used.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_compile_options(vectors INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-march=armv8-a+crypto>)
endif()

add_library(compute STATIC philox_fill.cpp threads.cpp vector_target.cpp)
target_link_libraries(compute PUBLIC philox PRIVATE vectors TBB::tbb)
