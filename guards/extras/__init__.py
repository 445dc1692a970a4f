"""The ready-made hooks, each with `run(request, project, policy)`."""
