"""Scores and times Hookwright, beside any peers: scripts/uv run python scripts/benchmark.py

Everything happens in a throwaway home. The commands are only ever data for a hook.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from hookwright.guards import catalogue, protocol
from support import HOOKWRIGHT, Sandbox, furnish, load_cases, write

Case = dict[str, Any]


def run(box: Sandbox, command: str, data: str = "") -> tuple[str, float]:
    """The verdict and the milliseconds. Like the client, it starts the command through /bin/sh."""
    env, payload = box.env | {"CLAUDE_PROJECT_DIR": str(box.project)}, data.encode()
    start = time.perf_counter()
    done = subprocess.run(
        ["/bin/sh", "-c", command], input=payload, cwd=box.project, env=env, capture_output=True
    )
    elapsed = 1000 * (time.perf_counter() - start)
    return protocol.verdict_of(done.returncode, done.stdout.decode(), "")[0], elapsed


def peak_megabytes(box: Sandbox, command: str, data: str) -> str:
    """Of the largest process. Needs GNU time: a child of this script would report our own size."""
    if not os.path.exists("/usr/bin/time") or sys.platform != "linux":
        return "-"
    report = box.root / "memory"
    run(
        box, f"/usr/bin/time -f %M -o {shlex.quote(str(report))} sh -c {shlex.quote(command)}", data
    )
    return f"{int(report.read_text().split()[-1]) / 1024:.0f}"


def payload(box: Sandbox, case: Case) -> str:
    text = json.dumps(case.get("input") or {"command": case["command"]})
    text = text.replace("@PROJECT@", str(box.project)).replace("@HOME@", str(box.home))
    cwd = box.project / case.get("cwd", "")
    cwd.mkdir(parents=True, exist_ok=True)
    context = {
        "cwd": str(cwd),
        "permission_mode": "default",
        "transcript_path": str(box.home / "t.jsonl"),
    }
    return str(box.payload(json.loads(text), case.get("tool", "Bash"), **context))


def score(boxes: dict[str, Sandbox], hooks: dict[str, str], cases: list[Case]) -> None:
    def is_stopped(hook: str, case: Case) -> bool:
        box = boxes[case.get("fixture", "dirty")]
        return run(box, hook, payload(box, case))[0] in ("ask", "deny")

    print("| Hook | Stopped | False alarms |\n| --- | --- | --- |")
    for name, hook in hooks.items():
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            outcomes = list(zip(cases, pool.map(partial(is_stopped, hook), cases), strict=True))
        groups = [
            [stopped for case, stopped in outcomes if (case["expect"] == "pass") == passes]
            for passes in (False, True)
        ]
        print(
            f"| {name} | " + " | ".join(f"{sum(group)} of {len(group)}" for group in groups) + " |"
        )


def latency(box: Sandbox, hooks: dict[str, str], cases: list[Case]) -> None:
    harmless = [case for case in cases if case["expect"] == "pass" and "command" in case]
    hooks = {"python -I -S": f"{shlex.quote(str(box.runtime / 'python'))} -I -S -c pass"} | hooks
    times: dict[str, list[float]] = {name: [] for name in hooks}
    for case in harmless[:: max(len(harmless) // 200, 1)]:
        data = payload(box, case)
        for name, hook in hooks.items():  # In turn, so that the ratios hold on a noisy machine.
            times[name].append(run(box, hook, data)[1])
    bare = statistics.median(times["python -I -S"])
    print(
        "| Hook | Median ms | p95 ms | Median / bare | Peak MB |\n| --- | --- | --- | --- | --- |"
    )
    for name, values in times.items():
        median, p95 = statistics.median(values), statistics.quantiles(values, n=20)[-1]
        print(
            f"| {name} | {median:.1f} | {p95:.1f} | {median / bare:.2f} | "
            f"{peak_megabytes(box, hooks[name], data)} |"
        )


def hook_inputs(box: Sandbox) -> Iterator[tuple[str, str]]:
    path, line = (
        str(box.project / "src/app.py"),
        "def handler(task): return task.result(npm_name)\n",
    )
    yield "Read", box.payload({"file_path": path}, "Read")
    yield "Edit", box.payload({"file_path": path, "old_string": "a", "new_string": line}, "Edit")
    for megabytes in (0.5, 5):
        content = line * int(megabytes * 2**20 / len(line))
        yield (
            f"Write of {megabytes} MB",
            box.payload({"file_path": path, "content": content}, "Write"),
        )
    for megabytes in (0.1, 1):
        content = line * int(megabytes * 2**20 / len(line))
        yield f"Heredoc of {megabytes} MB", box.payload(f"cat > a.py <<'END'\n{content}END")
    for lines in (50, 500):
        steps = (
            f'if [ -f "$1/{n}" ]; then\n  V{n}="$(date)"\n  cp "$1/{n}" build/ && echo '
            f'"$V{n}"\nfi\nmake t{n} | tee log\n'
            for n in range(lines // 5)
        )
        box.write({f"run{lines}.sh": "#!/bin/sh\n" + "".join(steps)})
        yield f"Script of {lines} lines", box.payload(f"./run{lines}.sh src")
    yield "2,000 commands joined by `&&`", box.payload(" && ".join(["true"] * 2000))
    yield "3,000 nested `$(`", box.payload("echo " + "$(" * 3000 + ")" * 3000)
    yield "`{a,b}` forty times", box.payload("echo " + "{a,b}" * 40)
    yield "Command of 20 MB", box.payload("echo " + "x" * 20_000_000)

    for folder, count in (("big", 100_000), ("node_modules", 50_000)):
        box.write(
            {
                f"{folder}/{n // 2500}/{n // 25}/f{n}.{('ts', 'json', 'md')[n % 3]}": ""
                for n in range(count)
            }
        )
    time.sleep(1)  # Git reads files again that are as new as its index.
    box.commit()
    for command in (
        "git reset --hard", "git clean -fd", "git add -A", "rm -rf node_modules", "rm -rf big",
        "grep -rn TODO .", "find . -name '*.md' | xargs grep TODO", "find . -name '*.o' -delete",
    ):  # fmt: skip
        yield f"100,000 files: `{command}`".replace("|", "\\|"), box.payload(command)


def commands(box: Sandbox) -> Iterator[tuple[str, str, Callable[[], object]]]:
    def reset() -> None:
        box.run("uninstall", "--yes", "--purge")

    for args in ("--help", "check ls", "list", "log", "doctor"):
        yield f"`{args}`", args, lambda: None
    yield "`init --yes`, first time", "init --yes", reset
    hooks = [
        {"hooks": [{"type": "command", "command": f"bash -c '$CLAUDE_PROJECT_DIR/h{n}.sh'"}]}
        for n in range(1000)
    ]
    box.edit(box.settings, lambda values: values["hooks"]["PreToolUse"].extend(hooks))
    yield "`doctor`, 1,000 other hooks", "doctor", lambda: None
    yield "`init --yes`, first time, 1,000 other hooks", "init --yes", reset


def replay(box: Sandbox, cases: list[Case]) -> float:
    inputs = [json.loads(payload(box, case)) for case in cases]
    uses = (
        {
            "type": "tool_use",
            "id": str(n + 1),
            "name": call["tool_name"],
            "input": call["tool_input"],
        }
        for n in range(10_000)
        for call in [inputs[n % len(inputs)]]
    )
    lines = (json.dumps({"cwd": str(box.project), "message": {"content": [use]}}) for use in uses)
    write(box.home, {".claude/projects/all/history.jsonl": "\n".join(lines)})
    return run(box, f"{shlex.quote(HOOKWRIGHT)} replay --all")[1]


def interfaces(boxes: dict[str, Sandbox], hook: str, cases: list[Case]) -> None:
    print("| Input | Verdict | Median ms | Peak MB |\n| --- | --- | --- | --- |")
    for name, data in hook_inputs(box := boxes["clean"]):
        runs = [run(box, hook, data) for _ in range(5)]
        print(
            f"| {name} | {runs[0][0]} | {statistics.median(ms for _, ms in runs):.0f} | "
            f"{peak_megabytes(box, hook, data)} |"
        )
    print("\n| Command | Median ms |\n| --- | --- |")
    print(f"| `replay`, 10,000 calls | {replay(boxes['dirty'], cases):.0f} |")
    for name, args, prepare in commands(box := boxes["plain"]):
        times = [(prepare(), run(box, f"{shlex.quote(HOOKWRIGHT)} {args}")[1])[1] for _ in range(3)]
        print(f"| {name} | {statistics.median(times):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument(
        "--cases", nargs="+", type=Path, help="default: the guards' files in tests/cases"
    )
    parser.add_argument("--only", choices=("score", "latency", "interfaces"))
    args = parser.parse_args()
    cases = [case for case in load_cases() if case["guard"] in catalogue.default_guards()]
    if args.cases:
        cases = [
            json.loads(line) for file in args.cases for line in file.read_text().split("\n") if line
        ]
    # Not in the system's temp folder, which some guards treat as disposable.
    (cache := Path.home() / ".cache").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="hookwright-benchmark-", dir=cache) as root:
        names = {"dirty": "Client App", "clean": "Client App", "plain": "shop"}
        boxes = {
            kind: furnish(Sandbox(Path(root, kind), name), dirty=kind == "dirty")
            for kind, name in names.items()
        }
        for box in boxes.values():
            box.init()
        hooks = {"Hookwright": box.handlers()[0]} | dict(peer.split("=", 1) for peer in args.peer)
        parts = {
            "score": lambda: score(boxes, hooks, cases),
            "latency": lambda: latency(boxes["plain"], hooks, cases),
            "interfaces": lambda: interfaces(boxes, hooks["Hookwright"], cases),
        }
        for name, part in parts.items():
            if args.only in (None, name):
                part()
                print(flush=True)


if __name__ == "__main__":
    main()
