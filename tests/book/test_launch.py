"""The launch buttons, which one setting in _config.yml turns on."""

import re
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup

from glmlib.course.handout import KERNEL
from glmlib.notebooks.fork import SOURCES

FORK = "https://github.com/example/glm"
HUB = "https://hub.example.org"
BINDER = (
    "https://mybinder.org/v2/gh/example/glm/students?urlpath=lab/tree/chapters/a.ipynb"
)
COLAB = "https://colab.research.google.com/github/example/glm/blob/students/chapters/a.ipynb"
PULL = (
    f"{HUB}/hub/user-redirect/git-pull?repo=https%3A//github.com/example/glm"
    "&urlpath=lab/tree/glm/chapters/a.ipynb&branch=students"
)


@pytest.mark.parametrize(
    ("url", "hub", "links"),
    [
        ("", HUB, set()),
        (f"{FORK}.git", HUB, {BINDER, COLAB, PULL}),
    ],
)
def test_the_buttons_follow_the_settings(tmp_path, url, hub, links):
    settings = (SOURCES / "_config.yml").read_text(encoding="utf-8")
    # A fork has its own addresses here.
    settings = re.sub(r"repository_url:.*", f'repository_url: "{url}"', settings)
    settings = re.sub(r"jupyterhub_url:[^}\n]*", f'jupyterhub_url: "{hub}" ', settings)
    (tmp_path / "_config.yml").write_text(settings, encoding="utf-8")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: chapters/a\n", "utf-8")
    (tmp_path / "chapters").mkdir()
    cells = [nbformat.v4.new_markdown_cell("# A"), nbformat.v4.new_code_cell("1")]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, tmp_path / "chapters/a.ipynb")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    subprocess.run([*command, "build", tmp_path, "-W", "-q"], check=True)

    page = BeautifulSoup(
        (tmp_path / "_build/html/chapters/a.html").read_bytes(), "html.parser"
    )
    assert {a["href"] for a in page.select(".dropdown-launch-buttons a")} == links
    offered = nbformat.read(tmp_path / "_build/html/_sources/chapters/a.ipynb", 4)
    installs = f'%pip install --quiet "glmlib @ git+{FORK}@students"'
    assert [installs in cell.source for cell in offered.cells[:2]] == [False, bool(url)]
