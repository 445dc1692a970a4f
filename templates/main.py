"""The runtime's entry point. Python compiles it on every call, so it stays this short."""

import os
import sys

# Resolved once, so that a call which overlaps an upgrade imports from a single version.
link = os.path.dirname(__file__)
sys.path.insert(0, os.path.join(os.path.dirname(link), os.readlink(link)))

from hookwright.guards.hook import main  # noqa: E402

main()
