"""Give the site's scripts what they need to mark answers and to remember them."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from ...exercises.typed_answers import RULES
from .answers import answer_box

QUESTION = re.compile(
    r'<fieldset class="quick-question"[^>]* data-label="([^"]+)">.*?</fieldset>',
    re.DOTALL,
)
# Here and not in the page's Markdown, where JupyterLab would show dead controls.
REVIEW_PARTS = {
    "questions": """\
<p id="review-due" role="status"></p>
<div id="review-questions"></div>""",
    "progress": """\
<table class="table">
<thead><tr><th>Chapter</th><th>Quick questions</th><th>Exercises</th></tr></thead>
<tbody id="review-progress"></tbody>
</table>""",
    "record": """\
<p id="review-trouble"></p>
<div class="marking">
<button type="button" id="review-export">Export</button>
<button type="button" id="review-import">Import</button>
<button type="button" id="review-clear">Clear</button>
<input type="file" id="review-file" accept=".json,application/json" hidden>
<p id="review-status" role="status"></p>
</div>""",
}
REVIEW_PART = re.compile(rf"<!-- review: ({'|'.join(REVIEW_PARTS)}) -->")


def note_labels(app: Sphinx, doctree: nodes.document) -> None:
    raw = "".join(node.astext() for node in doctree.findall(nodes.raw))
    labels = {
        "questions": [question[1] for question in QUESTION.finditer(raw)],
        "exercises": [box["key"] for box in doctree.findall(answer_box)],
    }
    if any(labels.values()):
        # Sphinx keeps a page's metadata between builds, and drops it with the page.
        app.env.metadata[app.env.docname]["study"] = labels


def write_contents(app: Sphinx, env: BuildEnvironment) -> None:
    chapters = [
        {"page": page, "title": env.titles[page].astext(), **metadata["study"]}
        for page, metadata in sorted(env.metadata.items())
        if "study" in metadata
    ]
    study = {"rules": RULES, "welcome": app.config.root_doc, "chapters": chapters}
    _write_script(app, "study.js", f"const study = {_compact(study)};")


def prepare_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    body = context.get("body", "")
    questions = {found[1]: found[0] for found in QUESTION.finditer(body)}
    if questions:
        script = f"Object.assign(study.questions, {_compact(questions)});"
        _write_script(app, f"questions/{page}.js", script)
    is_review = bool(REVIEW_PART.search(body))
    if is_review:
        context["body"] = REVIEW_PART.sub(_review_part, body)
    for name, needed in {
        "answers.js": 'class="answer-box' in body,
        "questions.js": questions or is_review,
        "review.js": is_review,
    }.items():
        if needed:
            app.add_js_file(name, priority=510, loading_method="defer")


def _review_part(marker: re.Match[str]) -> str:
    return f'<div class="review pst-js-only">{REVIEW_PARTS[marker[1]]}</div>'


def _compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


def _write_script(app: Sphinx, name: str, script: str) -> None:
    if app.builder.format == "html":
        path = Path(app.outdir, "_static", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(script, encoding="utf-8")


def register(app: Sphinx) -> None:
    app.connect("doctree-read", note_labels, priority=600)  # after the boxes are in
    app.connect("env-updated", write_contents)
    app.connect("html-page-context", prepare_page)
    for name in ("study.js", "record.js", "progress.js"):
        app.add_js_file(name, loading_method="defer")
