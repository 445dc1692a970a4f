"""One module a command. Each `run` returns the exit code."""
