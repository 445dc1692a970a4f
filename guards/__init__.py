"""What runs on each tool call. Standard library only; see docs/architecture.md on imports."""

VERSION = "0.1.0"
