"""Join the pages of the built site into one HTML document, to be printed."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import yaml
from bs4 import BeautifulSoup, Tag
from sphinx_external_toc.parsing import parse_toc_yaml

from ..templating import TEMPLATES

SCREEN_ONLY = (
    "script, .headerlink, .answer-box, .review, .toctree-wrapper, .hide > summary, "
    ".quick-question :is(input, .marking), .quick-answers > summary"
)
# The themes lay out a screen, and their own rules for print would fight with ours.
THEME_STYLES = ("/styles/", "/mystnb", "/copybutton")


@dataclass
class Entry:
    """A line of the contents: a part, a chapter or a section."""

    title: str
    anchor: str
    children: list["Entry"] = field(default_factory=list)


class Manuscript:
    """The whole book, with every solution open and every link kept within it."""

    def __init__(self, book: Path, site: Path) -> None:
        self.site = site
        config = yaml.safe_load((book / "_config.yml").read_bytes())
        self.title, self.author = config.get("title", ""), config.get("author", "")
        self.articles: list[dict[str, Any]] = []
        self.styles: dict[str, None] = {}
        toc = parse_toc_yaml(book / "_toc.yml")
        self.contents = [self._add_page(toc.root.docname)]
        for part in toc.root.subtrees:
            chapters = [self._add_page(name) for name in part.files()]
            if part.caption:
                self.articles[-len(chapters)]["part"] = part.caption
                chapters = [Entry(part.caption, chapters[0].anchor, chapters)]
            self.contents += chapters

    def html(self) -> str:
        """Give the document, whose contents have yet to get their page numbers."""
        return TEMPLATES.get_template("book.html").render(book=self)

    def _add_page(self, name: str) -> Entry:
        url = re.sub(r"(\.ipynb|\.md|\.rst)?$", ".html", name, count=1)
        page = BeautifulSoup((self.site / url).read_bytes(), "html.parser")
        for link in page.select("link[rel=stylesheet]"):
            style = urljoin(url, str(link["href"]))
            if not any(theme in style for theme in THEME_STYLES):
                self.styles[style] = None
        article = page.select("article.bd-article")[0]
        _unfold(article)
        _relink(article, url)
        sections = [
            Entry(heading.get_text(), str(section["id"]))
            for section in article.select("section:has(> h2)")
            for heading in section.select(":scope > h2")
        ]
        entry = Entry(article.select("h1")[0].get_text(), _anchor(url), sections)
        self.articles.append({"entry": entry, "body": article.decode_contents()})
        return entry


def _anchor(url: str) -> str:
    """Name a place in the site, in a way that is unique in the whole book."""
    parts = urlsplit(unquote(url))
    page = parts.path.removesuffix(".html").replace("/", "-")
    return f"{page}--{parts.fragment}" if parts.fragment else page


def _unfold(article: Tag) -> None:
    for element in article.select(SCREEN_ONLY):
        element.decompose()
    # On paper, a figure's drawing code would hold it back from the text about it.
    for code in article.select(".cell:has(img) > details.hide"):
        caption = code.parent and code.parent.find_next_sibling()
        if caption and "numbered-caption" in caption.get_attribute_list("class"):
            code["class"] = "drawing-code"
            caption.insert_after(code)
    for element in article.select("details, summary"):
        element.name = "div" if element.name == "details" else "h4"


def _relink(article: Tag, url: str) -> None:
    for element in article.select("[id]"):
        element["id"] = _anchor(f"{url}#{element['id']}")
    for image in article.select("img"):
        image["src"], image["loading"] = urljoin(url, str(image["src"])), "eager"
    for link in article.select("a[href]"):
        target = urlsplit(urljoin(url, str(link["href"])))
        if target.scheme:
            continue
        if target.path.endswith(".html") and "deck" not in link.get_attribute_list(
            "class"
        ):
            link["href"] = f"#{_anchor(target.geturl())}"
        elif link.has_attr("download") and link.parent and len(link.parent) == 1:
            link.parent.decompose()  # a line that only offers a download
        else:
            link.unwrap()
