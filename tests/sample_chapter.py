"""A short chapter with every kind of markup, as a writer would type it, and its key."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

from tools.chapter import sync

ROOT = Path(__file__).parents[1]
NAME = "chapters/99_sample.ipynb"
KEYS = """
["99.odds"]
right = "b"
why.a = "That is the probability, and p < 1 & \\"odds\\" differ <b>here</b>."
why.b = \"""The odds are 3 wins
to 1 loss, so $3 for $1.\"""
why.c = "Those are the odds of losing."

["99.slope"]
right = "a"
why.a = "The line rises."
why.b = "A falling line would end lower."

["99.1"]
value = 6
within = 0.1
hint = "Double it."
"""
# Has another process take its keys from the sample's folder.
USE_KEYS = (
    "import pathlib, glmlib.exercises.feedback as feedback; "
    "feedback.files = lambda _: pathlib.Path({folder!r})"
)
FIGURE = """```{code-cell}
---
tags: [hide-input]
mystnb: {image: {alt: A straight line that rises steadily from left to right.}}
---
plt.figure(figsize=(4, 1.5))
plt.plot([0, odds])
plt.show()
```"""
TWIN = r"""# 99. A sample

```{code-cell}
:tags: [remove-cell]
USE_KEYS
```

```{code-cell}
import matplotlib.pyplot as plt

import glmlib

odds = 3
print(odds)
```

## Odds

A stake of \$1 wins \$3, or 95% of $x^2$. These are the **odds**, as Figure 99.rise
shows. See [the theory](#The-Theory-(optional)), but not `Figure 99.rise` or `x**2`.
Odds of `2**2` are **no term.**

FIGURE

**Figure 99.rise.** The winnings rise to \$3.

> **Quick question.** <!-- 99.odds --> You win \$3 in this game. What are the odds?
>
> ```text
> wins 3, losses 1
> ```
>
> - (a) They are $3/4$.
> - (b) They are `3`, which is a long enough choice to be
>   typed on two lines.
> - (c) They are a third.

## The Theory (optional)

The **logit** is their logarithm.

### A detail

```{code-cell}
detail = 2
```

FIGURE

**Figure 99.1.** The same line again.

## Lines

Figures 99.rise and 99.1 agree.

> **Quick question.** <!-- 99.slope --> Which way does Figure 99.rise slope?
>
> - (a) Up.
> - (b) Down.

```{code-cell}
print(odds + 1)
```

```{code-cell}
:tags: [remove-cell]
glmlib.expect(odds, 3, within=0.1)
```

## Exercises

### Exercise 99.1: Double

*Practice.* Double the odds.

```{code-cell}
:tags: [remove-cell]
doubled = ...
glmlib.check("99.1", doubled)
```

#### Solution

Multiply by two.

```{code-cell}
glmlib.check("99.1", detail * odds)
```
""".replace("FIGURE", FIGURE)


def write_sample(folder):
    """Make the notebook with the writers' tool, in a book of its own."""
    for name in ("answers", "chapters", "drafts"):
        (folder / name).mkdir()
    (folder / "answers/99.toml").write_text(KEYS, encoding="utf-8")
    twin = TWIN.replace("USE_KEYS", USE_KEYS.format(folder=str(folder)))
    (folder / "drafts/99_sample.md").write_text(twin, encoding="utf-8")
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: {NAME}\n")
    sync(folder / NAME, folder / "drafts")


def read_sample(folder):
    return nbformat.read(folder / NAME, as_version=4)


def build_sample(folder):
    """Build the sample's site strictly, and give its folder."""
    build = "from jupyter_book.cli.main import main; main()"
    code = f"{USE_KEYS.format(folder=str(folder))}; {build}"
    command = [sys.executable, "-c", code, "build", folder, "-W", "-n", "-q"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return folder / "_build/html"
