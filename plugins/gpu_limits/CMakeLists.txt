add_bundled_plugin(gpu_limits SOURCES plugin.cu)
