# The run that was killed after its first step, and left killed.json.journal.
plugins: [released]
settings: {time: 1ms, iterations: 4}
benchmarks: [released/steps]
