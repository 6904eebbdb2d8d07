"""Write the package's reference from the docstrings of ``glmlib.__all__``."""

import inspect
import textwrap
from collections.abc import Callable, Iterator
from itertools import islice

from docutils import nodes
from sphinx.application import Sphinx

import glmlib

from .generated import fill_marker
from .sections import Section, chapters_of, sections_of

PAGE = "chapters/appendices/glmlib"
EXAMPLES = 3
# The heading for each of glmlib's parts, in the order that a reader meets them.
HEADINGS = {
    "datasets": "Data",
    "models": "Models",
    "sampler": "Sampling",
    "plots": "Plots",
    "sliders": "Interactive figures",
    "exercises": "Answers and messages",
    "extras": "Installation",
}


def autodoc_entry(name: str) -> str:
    """Have Sphinx set a docstring."""
    kind = "autoclass" if inspect.isclass(getattr(glmlib, name)) else "autofunction"
    return f"```{{eval-rst}}\n.. {kind}:: glmlib.{name}\n```"


def signature(name: str) -> str:
    member = getattr(glmlib, name)
    call = f"glmlib.{name}"
    if not (inspect.isclass(member) and issubclass(member, Exception)):
        parameters = inspect.signature(member).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in parameters]
        call += str(inspect.Signature(bare))
    return call


def plain_entry(name: str) -> str:
    """Show a docstring as ``help`` does, for JupyterLab."""
    call = textwrap.fill(signature(name), 88, subsequent_indent="    ")
    return f"```text\n{call}\n\n{inspect.getdoc(getattr(glmlib, name))}\n```"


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


def link_back(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """End each entry with the first sections whose code calls it."""
    if docname != PAGE:
        return
    for entry in doctree.findall(nodes.section):
        links: list[nodes.Node] = []
        for chapter, section in islice(_uses(app, entry[0].astext()), EXAMPLES):
            address = f"{app.builder.get_relative_uri(PAGE, chapter)}#{section.anchor}"
            number, _, title = section.trail[0].partition(". ")
            heading = title if section.is_opening else section.trail[-1]
            words = f"{heading} (Chapter {number})"
            link = nodes.reference("", words, refuri=address, internal=True)
            links += [nodes.Text("; " if links else "See it used in: "), link]
        if links:
            entry += nodes.paragraph("", "", *links, nodes.Text("."), classes=["uses"])


def _uses(app: Sphinx, name: str) -> Iterator[tuple[str, Section]]:
    for chapter in chapters_of(app.env).values():
        for section in sections_of(app.env, chapter):
            if f"glmlib.{name}(" in section.code:
                yield chapter, section
                break


def register(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.setup_extension("sphinx.ext.napoleon")
    fill_marker(app, "reference", reference_appendix)
    app.connect("doctree-resolved", link_back)
