"""Read the body of a chapter as a run of paragraphs, equations and figures."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...notebooks.captions import CAPTION
from ...notebooks.first_reading import LAST_SECTIONS
from ...notebooks.lab import read_as_written
from ...notebooks.questions import QUOTATION

PARSER = MarkdownIt("js-default").use(dollarmath_plugin)
LOCAL_LINK = re.compile(
    r"(?<!!)\[([^\[\]]+)\]\((?!https?:)[^()\s]*(?:\.ipynb|\.md|#)"
    r"(?:[^()\s]|\([^()\s]*\))*\)"
)


@dataclass
class Block:
    """A heading, paragraph, equation, figure, caption, quick question or the like."""

    kind: str
    text: str = ""
    picture: bytes = b""


def read_blocks(path: Path) -> Iterator[Block]:
    """Give the blocks of a notebook, up to its further reading and exercises."""
    try:
        cells = read_as_written(path).cells
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook: {error}") from None
    for cell in cells:
        if "remove-cell" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "markdown":
            for block in _markdown_blocks(LOCAL_LINK.sub(r"\1", cell.source)):
                if block.kind == "h2" and block.text in LAST_SECTIONS:
                    return
                yield block
        elif cell.cell_type == "code":
            yield Block("code")
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
            for output in cell.outputs:
                if png := output.get("data", {}).get("image/png"):
                    yield Block("figure", alt, base64.b64decode(png))


def _markdown_blocks(source: str) -> Iterator[Block]:
    lines = source.split("\n")
    for token in PARSER.parse(source):
        if token.level or not token.map:
            continue
        text = "\n".join(lines[slice(*token.map)]).strip()
        if token.type == "heading_open":
            yield Block(token.tag, text.lstrip("# "))
        elif QUOTATION.match(text):
            yield Block("question", text)
        elif CAPTION.match(text):
            yield Block("caption", text)
        elif token.type == "blockquote_open":
            yield Block("quote", re.sub(r"(?m)^> ?", "", text))
        elif token.type.endswith("list_open"):
            yield Block("list", text)
        else:
            yield Block(token.type.removesuffix("_open"), text)
