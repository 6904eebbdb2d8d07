"""Write the package's reference from the docstrings of ``glmlib.__all__``."""

import inspect

from sphinx.application import Sphinx

import glmlib

from .generated import fill_marker

# The heading for each of glmlib's modules, in the order that a reader meets them.
HEADINGS = {
    "datasets": "Data",
    "sampling": "Sampling",
    "summaries": "Summaries",
    "diagnostics": "Diagnostics",
    "plots": "Plots",
    "feedback": "Answers and messages",
    "warning": "Warnings",
}


def reference_appendix() -> str:
    entries: dict[str, list[str]] = {module: [] for module in HEADINGS}
    for name in dir(glmlib):  # the same as __all__, which the stub hides from mypy
        member = getattr(glmlib, name)
        directive = "autoclass" if inspect.isclass(member) else "autofunction"
        entries.setdefault(member.__module__.split(".")[1], []).append(
            f"```{{eval-rst}}\n.. {directive}:: glmlib.{name}\n```"
        )
    return "\n\n".join(
        "\n\n".join([f"## {HEADINGS.get(module, module.title())}", *blocks])
        for module, blocks in entries.items()
        if blocks
    )


def register(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.setup_extension("sphinx.ext.napoleon")
    fill_marker(app, "reference", reference_appendix)
