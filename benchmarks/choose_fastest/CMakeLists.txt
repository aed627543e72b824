# Its targets.yaml needs only the bundled plugin. This makes the folder that `run` searches.
