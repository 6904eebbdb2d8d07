"""The real book, built once for all the workers, and a browser to read it in."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from filelock import FileLock

from glmlib.book.browser import find_browser, open_browser
from glmlib.book.site import build_site, serve
from glmlib.exercises import feedback
from tests.sample_chapter import write_sample

ROOT = Path(__file__).parents[1]

# The workers fill the cores, so a library's extra threads would only spin.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The folder of the HTML book. Set GLMLIB_SITE to test one that is built."""
    if built := os.environ.get("GLMLIB_SITE"):
        return Path(built).resolve()
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    with FileLock(shared / "site.lock"):
        if not (shared / "site").exists():
            strict = build_site(ROOT, shared / "build", "-W", "-n", "--keep-going")
            strict.rename(shared / "site")
    return shared / "site"


@pytest.fixture(scope="session")
def address(site):
    with serve(site) as url:
        yield url


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The folder of a one-chapter book that uses every kind of markup."""
    folder = tmp_path_factory.mktemp("sample")
    # In a thread, because a kernel's client cannot share Playwright's event loop.
    with ThreadPoolExecutor() as pool:
        pool.submit(write_sample, folder).result()
    return folder


@pytest.fixture
def sample_keys(sample, monkeypatch):
    monkeypatch.setattr(feedback, "files", lambda _: sample)


@pytest.fixture(scope="session")
def browser_path():
    try:
        return find_browser()
    except ValueError as problem:
        pytest.skip(str(problem))


# Playwright holds an event loop, which would stop nbval's if it outlived the module.
@pytest.fixture(scope="module")
def browser(browser_path):
    with open_browser() as chromium:
        yield chromium


@pytest.fixture
def page(browser, site, address):
    """A tab that fails its test on a script error or a failed or outside request."""
    problems = []

    def keep_inside(route):
        if route.request.url.startswith((f"{address}/", site.as_uri())):
            route.continue_()
        else:
            problems.append(f"outside request: {route.request.url}")
            route.abort()

    def note_failure(request):
        if request.failure != "net::ERR_ABORTED":  # as when the reader moves on
            problems.append(f"failed request: {request.url}")

    def note_status(response):
        if response.status >= 400:
            problems.append(f"{response.status}: {response.url}")

    tab = browser.new_page(viewport={"width": 1400, "height": 900})
    tab.route("**/*", keep_inside)
    tab.on("requestfailed", note_failure)
    tab.on("response", note_status)
    tab.on("pageerror", lambda error: problems.append(f"script error: {error}"))
    yield tab
    tab.close()
    assert not problems
