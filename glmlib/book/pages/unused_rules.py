"""Drop the themes' rules for the icons and terminal colours that no page shows."""

import re
from pathlib import Path

from sphinx.application import Sphinx

SHEETS = ("styles/pydata-sphinx-theme.css", "mystnb.*.css")
NAME = re.compile(r"fa-[\w-]+|-(?:BG)?C\d+")
RULE = re.compile(
    r"(?<=\})(?:(?:\.fa-[\w-]+:before,?)+\{content:[^}]*\}"
    r"|\s*div\.highlight \.-Color\[class\*=-(?:BG)?C\d+\] \{[^}]*\})"
)


def drop_unused_rules(app: Sphinx, exception: Exception | None) -> None:
    if exception or app.builder.format != "html":
        return
    site = Path(app.outdir)
    users = [*site.rglob("*.html"), *site.glob("_static/**/*.js")]
    used = {name for x in users for name in NAME.findall(x.read_text("utf-8"))}

    def keep_if_used(rule: re.Match[str]) -> str:
        return rule[0] if used.intersection(NAME.findall(rule[0])) else ""

    for pattern in SHEETS:
        for sheet in (site / "_static").glob(pattern):
            sheet.write_text(RULE.sub(keep_if_used, sheet.read_text("utf-8")), "utf-8")


def register(app: Sphinx) -> None:
    app.connect("build-finished", drop_unused_rules, priority=900)
