# A quick look at each case. Once the suite is installed, this is `benchdock run my_plugin:smoke`.
plugins: [./my_plugin_bench.py]
settings: {time: 50ms}
benchmarks:
  - case: my_plugin/*
    params: {size: 1000}
