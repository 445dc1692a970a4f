"""What the hook remembers, in the owner-only state folder."""
