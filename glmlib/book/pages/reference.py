"""Write the package's reference from the docstrings of ``glmlib.__all__``."""

import inspect
import textwrap
from collections.abc import Callable

from sphinx.application import Sphinx

import glmlib

from .generated import fill_marker

# The heading for each of glmlib's parts, in the order that a reader meets them.
HEADINGS = {
    "datasets": "Data",
    "models": "Models",
    "sampler": "Sampling",
    "plots": "Plots",
    "sliders": "Interactive figures",
    "exercises": "Answers and messages",
}


def autodoc_entry(name: str) -> str:
    """Have Sphinx set a docstring."""
    kind = "autoclass" if inspect.isclass(getattr(glmlib, name)) else "autofunction"
    return f"```{{eval-rst}}\n.. {kind}:: glmlib.{name}\n```"


def plain_entry(name: str) -> str:
    """Show a docstring as ``help`` does, for JupyterLab."""
    member = getattr(glmlib, name)
    call = f"glmlib.{name}"
    if not (inspect.isclass(member) and issubclass(member, Exception)):
        parameters = inspect.signature(member).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in parameters]
        call += str(inspect.Signature(bare))
    call = textwrap.fill(call, 88, subsequent_indent="    ")
    return f"```text\n{call}\n\n{inspect.getdoc(member)}\n```"


def reference_appendix(entry: Callable[[str], str] = autodoc_entry) -> str:
    entries: dict[str, list[str]] = {module: [] for module in HEADINGS}
    for name in dir(glmlib):  # the same as __all__, which the stub hides from mypy
        module = getattr(glmlib, name).__module__.split(".")[1]
        entries.setdefault(module, []).append(f"### {name}\n\n{entry(name)}")
    return "\n\n".join(
        "\n\n".join([f"## {HEADINGS.get(module, module.title())}", *blocks])
        for module, blocks in entries.items()
        if blocks
    )


def register(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.setup_extension("sphinx.ext.napoleon")
    fill_marker(app, "reference", reference_appendix)
