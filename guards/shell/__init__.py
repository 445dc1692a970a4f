"""The shell reader: from a command line to the list of what it would do."""
