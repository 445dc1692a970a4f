"""Where Hookwright and Claude Code keep their files."""

from __future__ import annotations

import os

from .paths import checkout_of, shared_git_folder, upwards

PACKAGE = os.path.dirname(os.path.dirname(__file__))
TEMPLATES = PACKAGE + "/templates"
POLICY_NAMES = {"project": "hookwright.toml", "local": "hookwright.local.toml"}
MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")

# The programs that the guards start. The runtime has its own beside the package; the command
# line, which runs from elsewhere, fills in where it finds them.
programs = {name: f"{os.path.dirname(PACKAGE)}/{name}" for name in ("shfmt", "git")}


def home() -> str:
    return os.path.expanduser("~")


def data_folder() -> str:
    return (os.environ.get("XDG_DATA_HOME") or home() + "/.local/share") + "/hookwright"


def state_folder() -> str:
    return (os.environ.get("XDG_STATE_HOME") or home() + "/.local/state") + "/hookwright"


def claude_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or home() + "/.claude"


def policy_path(scope: str, project: str) -> str:
    if scope == "user":
        return claude_folder() + "/hookwright.toml"
    return f"{project}/.claude/{POLICY_NAMES[scope]}"


def locate(handler: str, started_in: str) -> tuple[str, str | None]:
    """The project folder and the policy file for a client that was started in this folder.

    The handler is a scope, or the `companion` of a project install. That one outlives its policy
    when an older branch is checked out; None then stands for the default policy.
    """
    scope = "project" if handler == "companion" else handler
    if handler == "project":
        return started_in, policy_path(scope, started_in)
    checkout = checkout_of(started_in)
    if checkout == os.path.realpath(home()):
        checkout = None  # A repository of dotfiles is not the project.
    if scope == "user":
        return checkout or started_in, policy_path(scope, started_in)
    for folder in upwards(started_in):
        if os.path.exists(policy := policy_path(scope, folder)):
            return folder, policy
        if folder == (checkout or started_in):
            break
    if checkout:  # A worktree also loads the local settings of the main checkout.
        policy = policy_path(scope, os.path.dirname(shared_git_folder(checkout)))
        if os.path.exists(policy):
            return checkout, policy
    project = checkout or started_in
    return project, None if handler == "companion" else policy_path(scope, project)
