import json
import re
import uuid

import pytest

from support import write


@pytest.fixture
def transcript(box):
    """Writes a conversation in which these commands were run. Bytes are written as they are."""

    def add(commands, project=box.project):
        def line(command):
            use = {
                "type": "tool_use",
                "id": str(uuid.uuid4()),
                "name": "Bash",
                "input": {"command": command},
            }
            return json.dumps({"cwd": str(project), "message": {"content": [use]}}).encode()

        name = f".claude/projects/{re.sub('[^a-zA-Z0-9]', '-', str(project))}/{uuid.uuid4()}.jsonl"
        write(
            box.home, {name: b"\n".join(c if isinstance(c, bytes) else line(c) for c in commands)}
        )

    return add
