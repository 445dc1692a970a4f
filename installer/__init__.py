"""The command line: the wizard, settings edits and doctor."""
