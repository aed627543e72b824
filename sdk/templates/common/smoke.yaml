# A quick look at each case. Once the suite is installed, this is `benchdock run my_plugin:smoke`.
plugins: [./build/my_plugin.so]
settings: {time: 50ms}
benchmarks: [my_plugin/*]
