"""The Sphinx extension that turns the notebooks' plain Markdown into the HTML book."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from . import (
    answers,
    bibliography,
    callouts,
    codebooks,
    exercises,
    figures,
    interactive,
    launch,
    masters,
    maths,
    reference,
    theme,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    modules = (
        answers,
        figures,
        bibliography,
        callouts,
        codebooks,
        exercises,
        interactive,
        launch,
        masters,
        maths,
        reference,
        theme,
    )
    for module in modules:
        module.register(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
