"""Installed outside the checkout, the product does its job, and outlives that environment."""

import shutil
import subprocess
import sys

import pytest

from support import ROOT, has


def uv(*args):
    # The one place with the real environment: uv needs its way to the package index.
    subprocess.run(["uv", "--quiet", *map(str, args)], check=True)


@pytest.mark.skipif(not has("uv"), reason="uv is not on PATH")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job(box, source):
    copy, venv = box.root / "source", box.root / "venv"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "tests", "*.egg-info"))
    if source == "wheel":
        uv("build", "--wheel", "--python", sys.executable, "--out-dir", box.root / "dist", copy)
        (requirement,) = (box.root / "dist").glob("*.whl")
    else:
        for args in (["init"], ["add", "-A"], ["commit", "-m", "Release"]):
            box.git(*args, cwd=copy)
        requirement = f"git+{copy.as_uri()}"
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv / "bin/python", "--no-config", requirement)

    done = box.execute([venv / "bin/hookwright", "init", "--yes"])
    assert done.returncode == 0, done
    assert (source == "git") == (copy.as_uri() in done.stdout)
    shutil.rmtree(venv)
    shutil.rmtree(copy)
    assert (box.hook("ls")[0], box.hook("gh pr merge")[0]) == ("pass", "deny")
