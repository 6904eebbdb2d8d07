"""Render a deck's Markdown as a page that reveal.js presents, with no network."""

import base64
import mimetypes
import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import yaml
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ...notebooks.markup import markdown_to_html
from ..templating import BOOK_STATIC, HERE, TEMPLATES, vega_script

PARSER = MarkdownIt("js-default").use(dollarmath_plugin)
HEADER = re.compile(r"\A---\n(.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
NOTES = re.compile(r"^:::+ *\{?\.?notes\}? *\n(.*?)^:::+ *$", re.DOTALL | re.MULTILINE)
COMMENT = re.compile(r"^<!--.*?-->", re.DOTALL | re.MULTILINE)
REVEAL = HERE / "templates" / "reveal"
KINDS = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
CODE = HtmlFormatter(nowrap=True)


def render_deck(path: Path, static: str | None = None) -> str:
    """Give the HTML of the Markdown in ``path``, with its pictures inside.

    The fonts and scripts are inside too, unless ``static`` gives the site's address
    for them.
    """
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

    title = str(details.get("title", path.stem))
    credits = [
        details[key] for key in ("subtitle", "author", "date") if details.get(key)
    ]
    return TEMPLATES.get_template("deck.html").render(
        title=title,
        credits=credits,
        slides=slides,
        has_sliders=any("data-spec=" in slide["body"] for slide in slides),
        code_styles=CODE.get_style_defs("pre"),
        asset=_embedded if static is None else lambda name: f"{static}/{name}",
    )


@cache
def _embedded(name: str) -> str:
    if name == "vega.js":
        return _data_url(vega_script().encode(), "text/javascript;charset=utf-8")
    path = (REVEAL.parent if name.startswith("reveal/") else BOOK_STATIC) / name
    return _data_url(path.read_bytes(), f"{KINDS[path.suffix]};charset=utf-8")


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
            kind = mimetypes.guess_type(picture)[0]
            image["src"] = _data_url(picture.read_bytes(), kind)
            if (sliders := picture.with_suffix(".json")).is_file():
                image["data-spec"] = sliders.read_text(encoding="utf-8")
        # As in pandoc, a picture on its own has its text for a caption.
        if (holder := image.parent) and holder.name == "p" and len(holder) == 1:
            holder.name = "figure"
            if image["alt"]:
                caption = page.new_tag("figcaption", attrs={"aria-hidden": "true"})
                caption.string = str(image["alt"])
                holder.append(caption)
        image["alt"] = image["alt"] or image.attrs.pop("title", "")
    for code in page.select("pre > code"):
        text = code.get_text()
        code["style"] = f"--columns: {max(map(len, text.splitlines() or [' ']))}"
        if code.get("class") == ["language-python"]:
            code.clear()
            coloured = highlight(text, PythonLexer(), CODE)
            code.append(BeautifulSoup(f"<pre>{coloured}</pre>", "html.parser"))
            code.select("pre")[0].unwrap()
    return str(page)


def _data_url(content: bytes, kind: str | None) -> str:
    return f"data:{kind or ''};base64,{base64.b64encode(content).decode()}"
