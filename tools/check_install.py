"""Install the committed book as a user would, outside the checkout, and use it.

    python tools/check_install.py [--python 3.12 3.13]

It tries a wheel in folders with spaces and accents in their names, and a git URL under
a locale that is not UTF-8. Each gets a new environment, as does the student's edition
from the site that it builds. It needs git and uv.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV = [sys.executable, "-m", "uv"]
# Python then reads and writes text as ASCII wherever no encoding is named.
NOT_UTF8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
CHAPTER = "chapters/06_poisson_regression.ipynb"
STUDENT = """
import importlib.util, glmlib
assert len(glmlib.load("wells")) == 3020
assert "Malm" in str(glmlib.codebook("motor_claims"))
for tool in ("sphinx", "pytest", "playwright", "nbconvert", "dask", "glum", "polars"):
    assert not importlib.util.find_spec(tool), f"a student's install has {tool}"
"""


def run(*command: str | Path, cwd: Path, fails: bool = False, **settings: str) -> str:
    """Run a command, and stop unless it ends as expected."""
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | settings, capture_output=True
    )
    said = (done.stdout + done.stderr).decode(errors="replace")
    if bool(done.returncode) != fails:
        raise SystemExit(f"{command} ended with {done.returncode}:\n{said}")
    return said


def check(source: str, python: str, folder: Path, locale: dict[str, str]) -> None:
    """Use an install as a student, then as an instructor."""
    folder.mkdir()
    run(*UV, "venv", "--python", python, "env", cwd=folder)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    path = f"{scripts}{os.pathsep}{os.environ['PATH']}"

    def install(extras: str) -> None:
        options = ["--python", "env", "--compile-bytecode"]
        run(*UV, "pip", "install", *options, f"glmlib{extras} @ {source}", cwd=folder)

    def use(program: str, *arguments: str, fails: bool = False) -> str:
        command = [str(scripts / program), *arguments]
        return run(*command, cwd=folder, fails=fails, PATH=path, **locale)

    def execute(notebook: str, fails: bool = False) -> str:
        # `jupyter execute` reads in the locale's encoding, so escape what is not ASCII.
        content = json.loads((folder / notebook).read_bytes())
        (folder / notebook).write_text(json.dumps(content), encoding="ascii")
        return use("jupyter", "execute", notebook, fails=fails)

    install("")
    use("python", "-c", STUDENT)
    book = f"{folder.name} book"
    use("glmlib", "copy", book)
    assign = ["assign", f"{book}/assignments/hw04_rates.ipynb", "--course", folder.name]
    assign += ["--out", "week 4"]
    for extra, arguments in {"course": assign, "book": ["pdf", book]}.items():
        if f"[{extra}]" not in (said := use("glmlib", *arguments, fails=True)):
            raise SystemExit(f"The message does not name the {extra} extra:\n{said}")
    later = f"{book}/chapters/21_mixed_models.ipynb"
    install("[course]")
    if "[later]" not in (said := execute(later, fails=True)):
        raise SystemExit(f"The message does not name the later extra:\n{said}")
    use("glmlib", *assign)
    install("[book]")
    use("jupyter-book", "build", book, "--warningiserror", "--nitpick")
    use("glmlib", "slides", f"{book}/{CHAPTER}")
    execute(f"{book}/{CHAPTER}")
    check_edition(folder / book / "_build/html/glm-book.zip", folder)


def check_edition(download: Path, folder: Path) -> None:
    """Follow the instructions that come with the student's edition."""
    with zipfile.ZipFile(download) as archive:
        archive.extractall(folder)
    for command in (["jupyter", "lab", "--version"], ["jupyter", "execute", CHAPTER]):
        run(*UV, "run", *command, cwd=folder / "glm-book")


def main() -> None:
    """Try each way of installing under each Python."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", nargs="+", default=[sys.executable])
    pythons = parser.parse_args().python
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run("git", "clone", ROOT, "clone", cwd=scratch)
        run(*UV, "build", "--out-dir", "dist", "clone", cwd=scratch)
        wheel = next(scratch.glob("dist/*.whl")).as_uri()
        address = f"git+{(scratch / 'clone').as_uri()}"
        for number, python in enumerate(pythons):
            check(wheel, python, scratch / f"crème brûlée {number}", {})
            # Python itself cannot import from a path that its locale cannot spell.
            check(address, python, scratch / f"plain name {number}", NOT_UTF8)
            print(f"With {python}, both installs work.", flush=True)


if __name__ == "__main__":
    main()
