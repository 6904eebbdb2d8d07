"""Render a deck's Markdown as one HTML file that needs nothing else."""

import base64
import mimetypes
import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import yaml
from bs4 import BeautifulSoup

from ...notebooks.markup import markdown_to_html
from ..templating import BOOK_STATIC, TEMPLATES
from .blocks import PARSER

HEADER = re.compile(r"\A---\n(.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
NOTES = re.compile(r"^:::+ *\{?\.?notes\}? *\n(.*?)^:::+ *$", re.DOTALL | re.MULTILINE)
COMMENT = re.compile(r"^<!--.*?-->", re.DOTALL | re.MULTILINE)
FONTS = {
    "text": "source-serif-4-latin-wght-normal",
    "italic": "source-serif-4-latin-wght-italic",
    "maths": "stix-two-math",
}


def render_deck(path: Path) -> str:
    """Give the HTML of the Markdown in ``path``, with its pictures and fonts inside."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        header = HEADER.match(text)
        details = dict(yaml.safe_load(header[1]) or {}) if header else {}
    except UnicodeDecodeError:
        raise ValueError(f"Save {path} in the UTF-8 encoding.") from None
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise ValueError(f"The header of {path} is not valid: {error}") from None
    slides = [
        {
            "body": _html(NOTES.sub("", source), path),
            "notes": _html("\n".join(NOTES.findall(source)), path),
        }
        for source in _split(COMMENT.sub("", HEADER.sub("", text)))
    ]
    fonts = {
        use: _data_url(BOOK_STATIC / "fonts" / f"{name}.woff2", "font/woff2")
        for use, name in FONTS.items()
    }
    title = str(details.get("title", path.stem))
    credits = [
        details[key] for key in ("subtitle", "author", "date") if details.get(key)
    ]
    return TEMPLATES.get_template("deck.html").render(
        title=title, credits=credits, slides=slides, fonts=fonts
    )


def _split(text: str) -> list[str]:
    """Start a slide at each ``#``, ``##`` and ``---``, as pandoc does."""
    lines, starts = text.split("\n"), [0]
    for token in PARSER.parse(text):
        if token.map and not token.level and token.tag in ("h1", "h2", "hr"):
            starts.append(token.map[0])
            if token.tag == "hr":
                lines[token.map[0]] = ""
    slides = ("\n".join(lines[a:b]) for a, b in pairwise([*starts, len(lines)]))
    return [slide for slide in slides if slide.strip()]


def _html(markdown: str, deck: Path) -> str:
    page = BeautifulSoup(markdown_to_html(markdown), "html.parser")
    for image in page.select("img"):
        source = str(image["src"])
        if urlsplit(source).scheme not in ("http", "https", "data"):
            picture = deck.parent / unquote(source)
            if not picture.is_file():
                raise ValueError(f"{deck} shows {picture}, which does not exist.")
            image["src"] = _data_url(picture, mimetypes.guess_type(picture)[0])
        # As in pandoc, a picture on its own has its text for a caption.
        if (holder := image.parent) and holder.name == "p" and len(holder) == 1:
            holder.name = "figure"
            caption = page.new_tag("figcaption", attrs={"aria-hidden": "true"})
            caption.string = str(image["alt"])
            holder.append(caption)
    return str(page)


def _data_url(path: Path, kind: str | None) -> str:
    return f"data:{kind or ''};base64,{base64.b64encode(path.read_bytes()).decode()}"
