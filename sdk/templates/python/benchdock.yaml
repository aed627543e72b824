# Lists what is measured. Paths are relative to this file.
plugins: [./my_plugin_bench.py]
settings: {time: 300ms}
