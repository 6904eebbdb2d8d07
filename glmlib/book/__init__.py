"""The Sphinx extension that turns the notebooks' plain Markdown into the HTML book.

Behind it are the commands ``copy``, ``pdf`` and ``slides``.
"""

from importlib import import_module
from typing import Any

# Imported only by a build, because ``glmlib copy`` must work without Sphinx.
PARTS = (
    "answers",
    "figures",
    "bibliography",
    "callouts",
    "captions",
    "codebooks",
    "downloads",
    "exercises",
    "glossary",
    "guide",
    "interactive",
    "launch",
    "lectures",
    "links",
    "masters",
    "maths",
    "mentions",
    "notebooks",
    "optional",
    "prerequisites",
    "reference",
    "search",
    "sections",
    "study",
    "theme",
    "unused_rules",
)


def setup(app: Any) -> dict[str, bool]:
    for part in PARTS:
        import_module(f".pages.{part}", __name__).register(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
