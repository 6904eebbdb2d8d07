"""Turn the book's Markdown and TeX into HTML that needs no script."""

import html
import re

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .lab import plain_dollars

CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
# math-core swallows the space after an escaped symbol, as in \text{95\% interval}.
ESCAPE_BEFORE_SPACE = re.compile(r"(\\[%$&#_])(?= )")
# Chromium draws this line beside its letters, so the style sheet draws it instead.
OVERLINE = '<mo stretchy="true">\u0332</mo></mover>'


def tex_to_mathml(tex: str, display: bool) -> str:
    """Convert a formula, or raise ``math_core.LatexError``."""
    mathml = CONVERTER.convert_with_local_state(
        ESCAPE_BEFORE_SPACE.sub(r"\1{}", tex.strip()), displaystyle=display
    )
    return mathml.replace(OVERLINE, '<mspace class="overline"></mspace></mover>')


def tex_source(tex: str) -> str:
    """Show a formula that could not be converted."""
    return f'<code class="math-error">{html.escape(tex)}</code>'


def markdown_to_html(text: str) -> str:
    """Render Markdown with tables and ``$`` maths. Any HTML in it stays text."""
    return _MARKDOWN.render(plain_dollars(text))


def _formula(tex: str, options: dict[str, bool]) -> str:
    try:
        return tex_to_mathml(tex, options["display_mode"])
    except LatexError:
        return tex_source(tex)


_MARKDOWN = MarkdownIt("js-default").use(
    dollarmath_plugin, double_inline=True, renderer=_formula
)
