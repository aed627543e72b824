add_test_program(cluster_tests SOURCES shard_test.cpp LIBRARIES benchdock_host)
benchdock_add_plugin(steps SOURCES steps.cpp)
add_script_test(merge_test.py slurm_test.py)
