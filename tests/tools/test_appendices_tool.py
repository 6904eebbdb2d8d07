"""The stored reference pages, which JupyterLab opens, are up to date."""

from tools.appendices import current_pages


def test_the_generated_pages_are_current():
    pages = dict(current_pages())
    stale = [x.name for x, text in pages.items() if x.read_text("utf-8") != text]
    assert stale == [], "Run python tools/appendices.py"
    whole = "".join(pages.values())
    for entry in ("\n## wells\n", "\n### load\n", "glmlib.load(name)", "[Chapter 6]"):
        assert entry in whole
