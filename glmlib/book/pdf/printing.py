"""Print the whole book as one PDF."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit, IndirectObject

from ...notebooks.folder import OutputFolder
from ..browser import find_browser, open_browser
from ..site import build_site, serve
from .manuscript import Entry, Manuscript


def write_pdf(book: Path, out: Path) -> None:
    """Build the book in the folder ``book``, and print it to the file ``out``.

    This needs Chromium, Chrome or Edge. If ``out`` has been changed since it was
    written, by annotating it for example, the new PDF goes beside it.
    """
    for name in ("_config.yml", "_toc.yml"):
        if not (book / name).is_file():
            raise ValueError(f"{book} is not the book's folder: it has no {name}.")
    if out.is_dir() or out.suffix.lower() != ".pdf":
        raise ValueError(f"{out} should name a file that ends in .pdf.")
    find_browser()  # to fail before the build, not after it
    with OutputFolder(out.parent) as folder, TemporaryDirectory() as scratch:
        manuscript = Manuscript(book, build_site(book, Path(scratch)))
        with serve(manuscript.site) as address, open_browser() as browser:
            content = print_book(browser.new_page(), manuscript, address)
        folder.write(out.name, content)


def open_manuscript(page: Page, html: str, address: str) -> None:
    """Lay a manuscript out as for paper, as if it were a page of the site."""
    url = f"{address}/manuscript.html"
    page.route(url, lambda route: route.fulfill(body=html, content_type="text/html"))
    page.emulate_media(media="print")
    page.goto(url, timeout=0)
    page.evaluate("fitToPage()")


def print_book(page: Page, manuscript: Manuscript, address: str) -> bytes:
    """Print twice: the first printing gives the page numbers for the contents."""
    open_manuscript(page, manuscript.html(), address)
    draft = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True)))
    page.evaluate("pages => numberContents(pages)", _page_numbers(draft))
    final = page.pdf(prefer_css_page_size=True, print_background=True, tagged=True)

    printed = PdfReader(BytesIO(final))
    writer = PdfWriter(printed, incremental=True)
    pages, places = _page_numbers(printed), printed.named_destinations

    def bookmark(entries: list[Entry], parent: IndirectObject | None) -> None:
        for entry in entries:
            fit = Fit.xyz(top=places[f"/{entry.anchor}"].top)
            mark = writer.add_outline_item(
                title=entry.title,
                page_number=pages[entry.anchor] - 1,
                parent=parent,
                fit=fit,
                is_open=parent is None,
            )
            bookmark(entry.children, mark)

    bookmark([Entry("Contents", "contents"), *manuscript.contents], None)
    writer.page_mode = "/UseOutlines"
    writer.metadata = {"/Title": manuscript.title, "/Author": manuscript.author}
    result = BytesIO()
    writer.write(result)
    return result.getvalue()


def _page_numbers(reader: PdfReader) -> dict[str, int]:
    """Give the page, counting from 1, of each anchor that a link points to."""
    return {
        name.lstrip("/"): (reader.get_destination_page_number(place) or 0) + 1
        for name, place in reader.named_destinations.items()
    }
