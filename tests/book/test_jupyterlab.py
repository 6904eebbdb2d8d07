"""Every notebook in a real JupyterLab, with its default settings."""

import json
import os
import posixpath
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from playwright.sync_api import expect

from glmlib.notebooks.lab import is_folded
from tests.chapters.test_notebooks import NOTEBOOKS, ROOT
from tests.sample_chapter import NAME

SAMPLE = Path(NAME).name
NAMES = [path.relative_to(ROOT / "chapters").as_posix() for path in NOTEBOOKS]
PARSER = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)
OPEN = """async ([path, withKernel]) => {
    for (const each of [...jupyterapp.shell.widgets("main")]) each.dispose();
    window.panel = await jupyterapp.commands.execute("docmanager:open", {
        path,
        factory: path.endsWith(".md") ? "Markdown Preview" : "Notebook",
        kernelPreference: {shouldStart: withKernel, canStart: withKernel},
    });
    await panel.revealed;
    if (withKernel) await panel.sessionContext.ready;
}"""
CELLS = """() => panel.content.widgets.map(cell => {
    const text = cell.node.querySelector(".jp-RenderedMarkdown.jp-MarkdownOutput");
    const all = selector => [...text?.querySelectorAll(selector) ?? []];
    return {
        ready: cell.model.type != "markdown" || all("*").length > 0,
        formulas: all("mjx-container:not(:has(mjx-merror))").length,
        dollars: all("span:not(pre *)").filter(span => span.innerHTML == "$").length,
        folded: cell.inputHidden,
        hidden: cell.isHidden,
    };
})"""
LINKS = """() => [...panel.node.querySelectorAll(".jp-RenderedMarkdown a[href]")]
    .filter(link => !link.matches(".jp-InternalAnchorLink"))
    .map(link => link.getAttribute("href"))"""
ANCHORS = """() => [
    ...[...panel.node.querySelectorAll("[data-jupyter-id]")].map(
        heading => heading.dataset.jupyterId),
    ...(panel.content.widgets ?? []).map(cell => `cell-id=${cell.model?.id}`),
]"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory, sample):
    """A copy of the chapters, since JupyterLab saves what it opens."""
    copy = shutil.copytree(ROOT / "chapters", tmp_path_factory.mktemp("lab") / "book")
    shutil.copy(sample / NAME, copy)
    return copy


@pytest.fixture(scope="module")
def lab(browser, folder):
    home = folder.parent
    places = {
        f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        # Each of these three would otherwise ask the internet for something.
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options, folder]
    with subprocess.Popen(command, env=os.environ | places) as server:
        try:
            while not list(home.glob("jpserver-*-open.html")):
                assert server.poll() is None, "JupyterLab did not start."
                time.sleep(0.1)
            details = json.loads(next(home.glob("jpserver-*.json")).read_bytes())
            with browser.new_page(viewport={"width": 1300, "height": 900}) as tab:
                tab.goto(f"{details['url']}lab?token={details['token']}")
                tab.wait_for_selector(".jp-Launcher")
                tab.evaluate("jupyterapp.restored.then(() => null)")
                yield tab
        finally:
            server.terminate()


def intended(cells):
    """Say how each cell should look, counting formulas as the site's parser does."""
    in_solution = False
    for cell in cells:
        prose = cell.source if cell.cell_type == "markdown" else ""
        blocks = PARSER.parse(prose)
        tokens = [each for block in blocks for each in block.children or [block]]
        opens_solution = prose.startswith("### Solution")
        in_solution |= opens_solution
        yield {
            "ready": True,
            "formulas": sum(token.type.startswith("math") for token in tokens),
            "dollars": sum(x.content.count("$") for x in tokens if x.type == "text"),
            "folded": is_folded(cell),
            "hidden": in_solution and not opens_solution,
        }


def show(lab, folder, name, with_kernel=False):
    """Open a notebook, and give the cells that do not come to look as they should."""
    cells = nbformat.read(folder / name, as_version=4).cells
    lab.evaluate(OPEN, [name, with_kernel])
    wanted = list(intended(cells))
    for _ in range(200):  # cells and formulas are drawn one by one
        if (seen := lab.evaluate(CELLS)) == wanted:
            break
        lab.wait_for_timeout(150)
    compared = zip(cells, seen, wanted, strict=True)
    return [(cell.source[:80], a, b) for cell, a, b in compared if a != b]


@pytest.mark.slow
def test_every_notebook_renders_and_every_link_has_its_place(lab, folder):
    anchors, links, faults = {}, set(), []
    for name in [*NAMES, SAMPLE]:
        faults += [(name, *fault) for fault in show(lab, folder, name)]
        anchors[name] = lab.evaluate(ANCHORS)
        for url in map(urlsplit, lab.evaluate(LINKS)):
            if url.hostname in (None, "127.0.0.1"):
                page = posixpath.normpath(url.path).removeprefix("/files/")
                links.add((name, page if url.path else name, unquote(url.fragment)))
    assert faults == []

    for page in {page for _, page, _ in links} - set(anchors):
        assert (folder / page).is_file(), page
        lab.evaluate(OPEN, [page, False])
        lab.wait_for_selector(".jp-MarkdownViewer h1[data-jupyter-id]")
        anchors[page] = lab.evaluate(ANCHORS)
    assert sum(page == "appendices/data.md" for _, page, _ in links) > 50
    assert [link for link in links if link[2] not in ["", *anchors[link[1]]]] == []


def test_a_link_opens_the_codebook_at_its_data_set(lab, folder):
    assert show(lab, folder, "06_poisson_regression.ipynb") == []
    lab.locator('a[href$="#british_doctors"]').first.click()
    heading = lab.locator('.jp-MarkdownViewer [data-jupyter-id="british_doctors"]')
    expect(heading).to_be_in_viewport()
    expect(lab.locator(".jp-MarkdownViewer")).to_contain_text("person_years")


def test_shift_enter_passes_through_exercises_and_a_link_finds_a_solution(lab, folder):
    name = "06_poisson_regression.ipynb"
    assert show(lab, folder, name, with_kernel=True) == []
    cells = nbformat.read(folder / name, as_version=4).cells
    start, end = (
        next(i for i, cell in enumerate(cells) if cell.source.startswith(title))
        for title in ("### Exercise 6.1:", "## Solutions")
    )
    # The chapter's body has not been run, so this stands in for its imports.
    lab.evaluate(
        "panel.sessionContext.session.kernel.requestExecute({code: 'import glmlib'})"
        ".done.then(() => null)"
    )
    lab.evaluate("i => { panel.content.activeCellIndex = i; panel.activate() }", start)
    for index in range(start + 1, end + 1):
        lab.keyboard.press("Shift+Enter")
        lab.wait_for_function("i => panel.content.activeCellIndex == i", arg=index)
        expect(lab.locator(".jp-Cell.jp-mod-active")).to_be_in_viewport()
    assert lab.evaluate(CELLS) == list(intended(cells))

    lab.get_by_role("link", name="Solution 6.3", exact=True).click()
    title = lab.locator(".jp-Cell", has=lab.locator('[data-jupyter-id="Solution-6.3"]'))
    expect(title).to_be_in_viewport()
    title.get_by_role("link", name="Back to the exercise").click()
    expect(lab.locator('[data-jupyter-id^="Exercise-6.3"]')).to_be_in_viewport()


def test_running_a_question_keeps_the_folds_and_gives_nothing_away(lab, folder):
    assert show(lab, folder, SAMPLE, with_kernel=True) == []
    folded = [cell["folded"] for cell in lab.evaluate(CELLS)]
    lab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    assert [cell["folded"] for cell in lab.evaluate(CELLS)] == folded
    cell = lab.locator(".jp-CodeCell", has_text='"99.slope"')
    output = cell.locator(".jp-OutputArea-output")
    expect(output).to_have_text("Quick question: not answered yet.")
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-content").fill('glmlib.check("99.slope", "b")')
    lab.keyboard.press("Shift+Enter")
    expect(output).to_contain_text("not yet. A falling line would end lower.")
