"""One module a guard, each with `check(scene)`, which yields findings."""
