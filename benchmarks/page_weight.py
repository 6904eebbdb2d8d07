"""Weigh chapters of this book against the same chapters in a stock Jupyter Book.

python benchmarks/page_weight.py [--mathjax FOLDER] [--only PATTERN]
"""

import argparse
import gzip
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from playwright.sync_api import Page, Response, Route

from glmlib.book.browser import open_browser
from glmlib.book.site import build_site, serve

ROOT = Path(__file__).parents[1]


def weigh(page: Page, url: str) -> dict[str, bytes]:
    """Give every file, other than pictures, that opening a page loads."""
    responses: list[Response] = []
    page.on("response", lambda response: responses.append(response))
    page.goto(url, wait_until="networkidle")
    return {
        response.url: response.body()
        for response in responses
        if response.ok and response.request.resource_type != "image"
    }


def build_stock(folder: Path) -> Path:
    """Build the same chapters with Jupyter Book's defaults."""
    shutil.copytree(ROOT / "chapters", folder / "chapters")
    shutil.copy(ROOT / "_toc.yml", folder)
    config = "title: Stock\nexecute: {execute_notebooks: 'off'}\n"
    (folder / "_config.yml").write_text(config, encoding="utf-8")
    return build_site(folder, folder)


def stay_offline(page: Page, mathjax: Path | None) -> None:
    """Answer the requests for MathJax from a local copy, and refuse all others."""

    def answer(route: Route) -> None:
        name = urlsplit(route.request.url).path.partition("/es5/")[2]
        if mathjax and (mathjax / name).is_file():
            cors = {"Access-Control-Allow-Origin": "*"}
            route.fulfill(path=mathjax / name, headers=cors)
        else:
            route.abort()

    page.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), answer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--mathjax",
        type=Path,
        help="the folder of MathJax 3's tex-mml-chtml.js, or MathJax counts as 0",
    )
    parser.add_argument("--only", default="[0-9]*", help="a pattern, such as '06*'")
    arguments = parser.parse_args()
    mathjax = arguments.mathjax
    if mathjax and not (mathjax / "tex-mml-chtml.js").is_file():
        parser.error(f"{mathjax} has no tex-mml-chtml.js")

    with TemporaryDirectory() as scratch, open_browser() as browser:
        build_stock(Path(scratch, "stock"))
        build_site(ROOT, Path(scratch, "book"))
        print("| Chapter | Stock, kB | This book, kB | Share | Share if gzipped |")
        print("|---|--:|--:|--:|--:|")
        with serve(Path(scratch)) as address:
            for chapter in sorted((ROOT / "chapters").glob(f"{arguments.only}.ipynb")):
                plain, zipped = [], []
                for site in ("stock", "book"):
                    with browser.new_page() as page:  # with an empty cache
                        stay_offline(page, mathjax)
                        pages = f"{address}/{site}/_build/html/chapters"
                        bodies = weigh(page, f"{pages}/{chapter.stem}.html").values()
                    plain.append(sum(map(len, bodies)))
                    zipped.append(sum(len(gzip.compress(body, 6)) for body in bodies))
                print(
                    f"| {chapter.stem} | {plain[0] // 1000:,} | {plain[1] // 1000:,} "
                    f"| {plain[1] / plain[0]:.0%} | {zipped[1] / zipped[0]:.0%} |"
                )


if __name__ == "__main__":
    main()
