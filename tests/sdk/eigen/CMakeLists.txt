find_package(Eigen3 REQUIRED NO_MODULE)
add_test_program(sdk_eigen_test SOURCES eigen_test.cpp LIBRARIES benchdock::sdk Eigen3::Eigen)
