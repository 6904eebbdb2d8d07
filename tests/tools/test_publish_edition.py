"""The branch that the launch buttons open."""

import subprocess
from zipfile import ZipFile

from glmlib.notebooks.fork import BRANCH
from tools.publish_edition import publish


def git(*arguments):
    return subprocess.check_output(["git", *arguments], text=True).split()


def test_the_branch_holds_the_edition_alone_and_only_grows(tmp_path, monkeypatch):
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{who}_EMAIL", "test@example.org")
    fork, clone = tmp_path / "fork", tmp_path / "clone"
    git("init", "-q", "--bare", fork)
    git("clone", "-q", fork, clone)
    monkeypatch.chdir(clone)
    (clone / "exam.ipynb").write_text("secret")
    git("add", ".")
    git("commit", "-qm", "The book")
    for name in ("first", "first", "second"):
        with ZipFile(tmp_path / "edition.zip", "w") as archive:
            archive.writestr(f"glm-book/chapters/{name}.ipynb", name)
        publish(tmp_path / "edition.zip")
    files = git("-C", fork, "ls-tree", "-r", "--name-only", BRANCH)
    assert files == ["chapters/second.ipynb"]
    assert len(git("-C", fork, "rev-list", BRANCH)) == 2
    assert git("status", "--short") == []
