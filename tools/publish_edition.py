"""Commit a built site's student's edition to the branch that the launch buttons open.

    python tools/publish_edition.py _build/html/glm-book.zip

Give it in a clone whose remote is the fork. It changes neither the files nor the
branches of that clone. Each commit follows the last, so that a hub can merge it.
"""

import argparse
import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

BRANCH = "refs/heads/students"


def publish(archive: Path) -> str:
    """Push the edition if it has changed, and say what was done."""
    with tempfile.TemporaryDirectory() as scratch:
        settings = os.environ | {"GIT_INDEX_FILE": str(Path(scratch, "index"))}

        def git(*arguments: str) -> str:
            command = ["git", *arguments]
            return subprocess.check_output(command, env=settings, text=True).strip()

        with zipfile.ZipFile(archive) as edition:
            edition.extractall(scratch)
        git(f"--work-tree={Path(scratch, 'glm-book')}", "add", "--all", "--force")
        tree, parent = git("write-tree"), []
        if git("ls-remote", "origin", BRANCH):
            git("fetch", "--quiet", "origin", BRANCH)
            if git("rev-parse", "FETCH_HEAD^{tree}") == tree:
                return "The student's edition is up to date."
            parent = ["-p", "FETCH_HEAD"]
        commit = git("commit-tree", tree, *parent, "-m", "Update the student's edition")
        git("push", "--quiet", "origin", f"{commit}:{BRANCH}")
    return "The student's edition is published."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    print(publish(parser.parse_args().archive))
