#!/bin/sh
# Written by hookwright, which replaces or removes this file: do not edit it.
# Starts this user's Hookwright runtime on the tool call that Claude Code sends.
runtime="${XDG_DATA_HOME:-$HOME/.local/share}/hookwright/current"
if [ "$1" = companion ] &&
    command -p grep -qsF 'hooks/hookwright.sh\" || exit 2' "$CLAUDE_PROJECT_DIR/.claude/settings.json"; then
    : # The project's own handler has this call.
elif [ -x "$runtime/python" ] && [ -s "$runtime/main.py" ]; then
    exec "$runtime/python" -I -S "$runtime/main.py" "$@"
elif [ "$2" != extras ]; then
    echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "Hookwright guards this project but is not set up on this machine, so this call was not checked. A person should run: hookwright setup"}}'
fi
command -p cat >/dev/null # A hook that leaves its input unread can count as failed.
exit 0
