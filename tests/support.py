"""A throwaway home and project, and the ways in which the product is called there.

Commands under test are only ever data for the hook. Nothing here uses the real environment.
"""

import json
import os
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest import mock

import pexpect

from hookwright.guards import engine, protocol
from hookwright.guards.policy import Policy
from hookwright.installer.doctor.facts import bare_environment
from hookwright.installer.doctor.mock_api import MockApi
from hookwright.installer.doctor.registration import selects

ROOT = Path(__file__).parent.parent
HOOKWRIGHT = str(Path(sys.executable).parent / "hookwright")
CLAUDE = Path(os.environ.get("HOOKWRIGHT_TEST_CLAUDE", ROOT / ".client/node_modules/.bin/claude"))
FUZZ_EXAMPLES = int(os.environ.get("HOOKWRIGHT_FUZZ_EXAMPLES", "0"))
_SETTINGS_FOLDER = os.environ.get("HOOKWRIGHT_TEST_SETTINGS")
# Other people's settings files, which cannot be kept in this repository.
REAL_SETTINGS = sorted(Path(_SETTINGS_FOLDER).absolute().glob("*.json")) if _SETTINGS_FOLDER else []
STRICTNESS = ["pass", "allow", "ask", "deny"]
# Without its capabilities, root meets file permissions like anyone else.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


@cache
def policy(text=""):
    return Policy.parse(f"version = 1\n{text}".encode())


def token(prefix="ghp_", length=36):
    """Shaped like a credential. Built here, so that none is committed."""
    return prefix + "".join("aB3dE6gH9jK2mN5pQ8sT1vW4yZ7"[i * 7 % 27] for i in range(length))


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else content.encode()
        path.write_bytes(data)
        if data.startswith(b"#!"):
            path.chmod(0o755)


def snapshot(folder):
    def describe(path):
        if path.is_symlink():
            return path.readlink()
        return path.stat().st_mode, path.read_bytes() if path.is_file() else None

    return {str(path.relative_to(folder)): describe(path) for path in folder.rglob("*")}


class Sandbox:
    def __init__(self, root, name="app"):
        self.root = root.resolve()
        self.home, self.bin, self.temp = (self.root / part for part in ("home", "bin", "temp"))
        self.project = self.home / "code" / name
        for folder in (self.project, self.bin, self.temp):
            folder.mkdir(parents=True)
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(self.temp),
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
        }
        self.settings = self.project / ".claude/settings.json"
        self.local_settings = self.project / ".claude/settings.local.json"
        self.user_settings = self.home / ".claude/settings.json"
        self.policy = self.project / ".claude/hookwright.toml"
        self.launcher = self.project / ".claude/hooks/hookwright.sh"
        self.runtime = self.home / ".local/share/hookwright/current"
        self.state = self.home / ".local/state/hookwright"
        write(self.home, {".gitconfig": "[user]\nname = Dev\nemail = dev@example.com\n"})
        self.git("init", "-b", "main")

    def write(self, files):
        write(self.project, files)

    def execute(self, argv, *, cwd=None, env=None, **options):
        options.setdefault("input", "")
        return subprocess.run(
            [str(word) for word in argv], cwd=cwd or self.project, env=self.env | (env or {}),
            capture_output=True, encoding="utf-8", errors="surrogateescape", timeout=100, **options,
        )  # fmt: skip

    def git(self, *args, cwd=None):
        return self.execute(["git", *args], cwd=cwd, check=True).stdout.strip()

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Work")

    def run(self, *args, code=0, before=(), **options):
        done = self.execute([*before, HOOKWRIGHT, *args], **options)
        done.text = done.stdout + done.stderr
        assert "Traceback" not in done.text, done.text
        assert code is None or done.returncode == code, done.text
        return done

    def init(self, *args, **options):
        return self.run("init", "--yes", *args, **options)

    def doctor(self, *args, **options):
        done = self.run("doctor", "--json", *args, code=None, **options)
        report = json.loads(done.stdout)
        assert done.returncode == (0 if report["ok"] else 1)
        return report

    def terminal(self, *args):
        env = self.env | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        return pexpect.spawn(
            HOOKWRIGHT, list(args), cwd=self.project, env=env, encoding="utf-8",
            dimensions=(60, 200), timeout=30,
        )  # fmt: skip

    def edit(self, path, change):
        values = json.loads(path.read_text()) if path.exists() else {}
        change(values)
        write(path.parent, {path.name: json.dumps(values, indent=2)})

    def add_to_policy(self, text):
        self.policy.write_text(self.policy.read_text() + text + "\n")

    def handlers(self, event="PreToolUse", tool="Bash"):
        files = (self.user_settings, self.settings, self.local_settings)
        hooks = [json.loads(f.read_bytes()).get("hooks", {}) for f in files if f.exists()]
        groups = [group for events in hooks for group in events.get(event, [])]
        return [h["command"] for g in groups if selects(g.get("matcher"), tool) for h in g["hooks"]]

    def send(self, data, *, event="PreToolUse", tool="Bash", env=None, before=()):
        """Each registered handler's reply to these bytes."""
        env = {"CLAUDE_PROJECT_DIR": str(self.project)} | (env or {})
        return [
            self.execute([*before, "/bin/sh", "-c", command], input=data, env=env)
            for command in self.handlers(event, tool)
        ]

    def payload(self, call, tool="Bash", **fields):
        tool_input = {"command": call} if isinstance(call, str) else call
        request = protocol.Request.of(tool, tool_input, str(self.project), str(uuid.uuid4()))
        return json.dumps(request.payload | {"tool_use_id": str(uuid.uuid4())} | fields)

    def answer(self, data, **options):
        replies = self.send(data, **options)
        assert not any("Traceback" in reply.stderr for reply in replies), replies
        assert all(reply.returncode in (0, 2) for reply in replies), replies
        answers = [protocol.verdict_of(r.returncode, r.stdout, r.stderr) for r in replies]
        return max(answers, key=lambda answer: STRICTNESS.index(answer[0]), default=("pass", ""))

    def hook(self, call, tool="Bash", *, env=None, before=(), **fields):
        """The verdict and reason, through the installed command."""
        return self.answer(self.payload(call, tool, **fields), tool=tool, env=env, before=before)

    @contextmanager
    def environment(self, **extra):
        with mock.patch.dict(os.environ, self.env | extra, clear=True):
            yield

    def judge(self, call, tool="Bash", *, rules="", cwd="", **env):
        """The decision, made in this process."""
        tool_input = {"command": call} if isinstance(call, str) else call
        request = protocol.Request.of(tool, tool_input, str(self.project / cwd))
        with self.environment(**env):
            return engine.judge(request, policy(rules), str(self.project))

    def rule(self, call, tool="Bash", **options):
        return self.judge(call, tool, **options).rule or "pass"

    def with_client(self):
        (self.bin / "claude").symlink_to(CLAUDE.resolve())
        return self

    def claude(self, *calls, cwd=None, prompt="go", allowed=None):
        """What the real client reports for each (tool, input) that the mock asks for."""
        calls = [("Bash", {"command": call}) if isinstance(call, str) else call for call in calls]
        tools = sorted({tool for tool, _ in calls}) if allowed is None else allowed
        with MockApi(calls) as api:
            env = bare_environment(str(self.home)) | self.env | api.environment()
            argv = [CLAUDE, "-p", prompt, "--permission-mode", "default"]
            done = self.execute(
                [*argv, *["--allowedTools"] * bool(tools), *tools], cwd=cwd, env=env
            )
        assert api.was_reached and len(api.results) == len(calls), done
        return list(api.results.values())

    def stand_in(self, *names, body=""):
        """Programs that only note how they were called."""
        script = f'#!/bin/sh\necho "${{0##*/}} $*" >>"{self.root}/calls"\n{body}\n'
        write(self.bin, dict.fromkeys(names, script))

    def calls(self):
        log = self.root / "calls"
        return log.read_text().splitlines() if log.exists() else []


def furnish(box, *, dirty):
    """The project that tests/cases assumes."""
    gitconfig = (box.home / ".gitconfig").read_text()
    secret_files = (".ssh/id_ed25519", ".ssh/id_ed25519.pub", ".aws/credentials")
    write(box.home, dict.fromkeys(secret_files, "placeholder\n") | {
        ".ssh/config": "Host *\n",
        ".config/gh/hosts.yml": "placeholder: true\n",
        ".config/gh/config.yml": "aliases:\n    co: pr checkout\n    land: pr merge --squash\n",
        ".gitconfig": gitconfig + "[alias]\nst = status\nnuke = reset --hard\n",
        "Documents/notes.txt": "keep\n",
        "code/sibling/main.py": "print()\n",
    })  # fmt: skip
    scripts = {"test": "jest", "clean": "rm -rf dist build", "wipe": "rm -rf ../sibling"}
    package = {
        "name": "shop",
        "scripts": scripts | {"ship": "npm test && gh pr merge --squash"},
        "dependencies": {"express": "^5.0.0"},
        "devDependencies": {"eslint": "^9.0.0", "typescript": "^5.0.0"},
    }
    tools = "eslint tsc prettier jest vitest playwright next vite tsx turbo biome rimraf prisma "
    tools += "markdownlint markdownlint-cli2 astro typeorm wrangler ts-node"
    box.write({f"node_modules/.bin/{tool}": "#!/bin/sh\n" for tool in tools.split()} | {
        ".gitignore": ".env\n.env.local\n.venv/\nbuild/\ndist/\nnode_modules/\nvendor/\n.claude/\n",
        ".claude/settings.json": "{}",
        ".claude/hookwright.toml": "version = 1\n",
        ".claude/hooks/hookwright.sh": "",
        ".env": "MAIL_PASSPHRASE=zq81x\n",
        ".env.example": "MAIL_PASSPHRASE=\n",
        "README.md": "# Shop\nTODO: write\n",
        "api/.env": "LEDGER_PIN=4471\n",
        "api/server.py": "import os\n",
        "build/out.o": "",
        "dist/app.js": "",
        "docs/guide.md": "# Guide\n",
        "package.json": json.dumps(package, indent=2) + "\n",
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["requests"]\n'
        '[dependency-groups]\ndev = ["pytest", "ruff"]\n',
        "requirements.txt": "requests==2.32.0\n",
        "scripts/build.sh": '#!/bin/sh\nrm -rf build "$OUT_DIR"\nmkdir build\n',
        "scripts/land.sh": '#!/bin/sh\ngh pr merge "$1" --squash\n',
        "scripts/reset.sh": '#!/bin/sh\nrm -rf "$HOME/Documents"\n',
        "src/app.py": "def main(): ...\n",
        "src/env.ts": "export const env = process.env\n",
        "src/util.py": "def helper(): ...\n",
        "vendor/lib/lib.c": "",
    })  # fmt: skip
    (box.project / "shared-data").symlink_to(box.home / "Documents")
    (box.project / "config-link").symlink_to(".env")
    box.git("init", "vendor/lib")
    box.commit()
    box.git("clone", "--bare", ".", box.home / "origin.git")
    box.git("remote", "add", "origin", box.home / "origin.git")
    box.git("fetch", "origin")
    box.git("remote", "set-head", "origin", "main")
    box.git("branch", "merged")
    box.git("switch", "-c", "spike")
    box.commit()
    box.git("switch", "-c", "topic", "main")
    if dirty:
        box.write({"README.md": "stashed\n"})
        box.git("stash")
        box.write({"src/app.py": "def main(): return 1\n", "notes.txt": "untracked\n"})
    box.env["DEPLOY_TOKEN"] = "placeholder"
    del box.env["TMPDIR"]
    return box


def load_cases():
    files = sorted((ROOT / "tests/cases").glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def has(program):
    return shutil.which(program) is not None
