"""Link a chapter's terms, citations and calls to their entries, shown on hover."""

import html
import inspect
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

import glmlib

from ...notebooks.markup import markdown_to_html
from . import bibliography, glossary, reference
from .glossary import spelling
from .sections import chapters_of, is_term

# These often have their everyday sense, so they are linked only where they are bold.
EVERYDAY_WORDS = """
    accuracy, at risk, balance, base rate, binary, cache, cell, chain, chunk,
    classification, client, cluster, coefficient, collapsing, component, consistent,
    contrast, coverage, credibility, crude, discrimination, divergence, domain,
    draw, event, exposure, factor, family, flat, fold, funnel, generator, influence,
    information, leaf, lift, link, loss, masking, mixture, node, optimism, overlap,
    panel, pass, pipeline, precision, predictor, prior, rate, response, risk, scale,
    score, sensitivity, severity, shape, sparse, success, threshold, ties, tree,
    trial, tuning, weight, worker, workflow, fixed effects, grouped data, in sample,
    overall mean, reference category, test statistic, degrees of freedom,
    exchangeable, standardisation, linearisation, positivity, convergence,
    normal approximation
"""
EVERYDAY = set(map(spelling, EVERYDAY_WORDS.split(",")))
NO_LINKS = (nodes.title, nodes.literal, nodes.math, nodes.math_block, nodes.raw)
CODE_BLOCK = re.compile(r"highlight-i?python3? .*?</pre>", re.DOTALL)
CALL = re.compile(r"\bglmlib\.(\w+)")
WORD = re.compile(r"[^\W_]+")
LONGEST_NAME = 5  # words


def link_mentions(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    numbers = {name: number for number, name in chapters_of(app.env).items()}
    if docname not in numbers:
        return

    def link(page: str, anchor: str, content: nodes.Node) -> nodes.reference:
        address = f"{app.builder.get_relative_uri(docname, page)}#{anchor}"
        return nodes.reference(
            "", "", content, refuri=address, internal=True, classes=["defined"]
        )

    def wrap(page: str, anchor: str, node: nodes.Element) -> None:
        node.parent.replace(node, link(page, anchor, node.deepcopy()))

    if reference.PAGE in app.env.found_docs:
        for code in list(doctree.findall(nodes.literal)):
            name = _called(code.astext())
            if name and _may_link(code.parent):
                wrap(reference.PAGE, f"glmlib.{name}", code)

    if bibliography.PAGE in app.env.found_docs:
        for item, authors, anchor in list(bibliography.cited_in(doctree)):
            opening = next(text for text in item.findall(nodes.Text) if text)
            # Elsewhere, one surname alone may be a method's name or a common word.
            texts = [opening, *(_prose(doctree, authors) if " and " in authors else [])]
            for text in {id(text): text for text in texts}.values():
                if authors and authors in text and _may_link(text.parent):
                    start = text.index(authors)
                    words = link(bibliography.PAGE, anchor, nodes.Text(authors))
                    _splice(text, [(start, start + len(authors), words)])

    entries = glossary.entries_of(app)
    unlinked = _distinctive_names(entries)
    for term in list(doctree.findall(is_term)):
        entry = glossary.entry_for(term.astext(), numbers[docname], entries)
        if entry and _may_link(term):
            wrap(glossary.PAGE, entry.anchor, term)
    _link_first_uses(doctree, unlinked, lambda *args: link(glossary.PAGE, *args))


def _called(code: str) -> str | None:
    """Give the function of glmlib that a piece of inline code names."""
    if call := CALL.match(code):
        return call[1] if call[1] in dir(glmlib) else None
    # A bare `fit` or `sample` may be a variable, or another library's method.
    return code if code in dir(glmlib) and ("_" in code or code == "diagnose") else None


def _distinctive_names(entries: list[glossary.Entry]) -> dict[str, str]:
    """Give the anchor for each name that has only one meaning."""
    meanings: dict[str, set[str]] = {}
    for entry in entries:
        for name in entry.names:
            meanings.setdefault(spelling(name), set()).add(entry.anchor)
    return {
        name: anchors.pop()
        for name, anchors in meanings.items()
        if len(anchors) == 1 and name not in EVERYDAY
    }


def _link_first_uses(
    doctree: nodes.document,
    anchors: Mapping[str, str],
    link: Callable[[str, nodes.Node], nodes.reference],
) -> None:
    """Link each term once in a page, unless its bold definition has come first."""
    linked = set()
    for text in list(doctree.findall(nodes.Text)):
        if isinstance(outer := text.parent.parent, nodes.reference):
            linked.add(outer.get("refuri", "").partition("#")[2])
        if not _may_link(text.parent):
            continue
        words, links, first = list(WORD.finditer(text)), [], 0
        while first < len(words):
            # The longest name wins: "odds ratio" is not a mention of "odds".
            for last in reversed(range(first, min(first + LONGEST_NAME, len(words)))):
                start, end = words[first].start(), words[last].end()
                if (anchor := anchors.get(_name_at(text, start, end))) is not None:
                    if anchor not in linked:
                        linked.add(anchor)
                        links.append(
                            (start, end, link(anchor, nodes.Text(text[start:end])))
                        )
                    first = last
                    break
            first += 1
        if links:
            _splice(text, links)


def _name_at(text: str, start: int, end: int) -> str:
    """Spell a run of words, unless it is part of a compound or spans a comma."""
    if "-" in (text[start - 1 : start], text[end : end + 1]):
        return ""
    words = text[start:end]
    return "" if re.search(r"[,.:;()]", words) else spelling(words)


def _may_link(node: nodes.Element | None) -> bool:
    while node is not None:
        if isinstance(node, (*NO_LINKS, nodes.reference)):
            return False
        # A definition could give away the answer to a quick question.
        if node.get("in_question") or "cell" in node["classes"]:
            return False
        node = node.parent
    return True


def _prose(doctree: nodes.document, words: str) -> list[nodes.Text]:
    """Find some words, except where they open a bullet and so cite a work in full."""
    return [text for text in doctree.findall(nodes.Text) if text.find(words) > 0]


def _splice(text: nodes.Text, links: list[tuple[int, int, nodes.reference]]) -> None:
    parts: list[nodes.Node] = []
    done = 0
    for start, end, link in links:
        parts += [nodes.Text(text[done:start]), link]
        done = end
    # By identity, since another text node may have the same words.
    index = next(i for i, child in enumerate(text.parent.children) if child is text)
    text.parent[index : index + 1] = [*parts, nodes.Text(text[done:])]


def link_calls_in_code(
    app: Sphinx,
    name: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    """Work on the HTML, because a block of code is highlighted only when written."""
    if name == reference.PAGE or reference.PAGE not in app.env.found_docs:
        return
    page = app.builder.get_relative_uri(name, reference.PAGE)

    def link(call: re.Match[str]) -> str:
        if call[1] not in dir(glmlib):
            return call[0]
        return f'<a class="defined" href="{page}#{call[0]}">{call[0]}</a>'

    if "body" in context:
        body = context["body"]
        context["body"] = CODE_BLOCK.sub(lambda code: CALL.sub(link, code[0]), body)


def write_definitions(app: Sphinx, exception: Exception | None) -> None:
    """Write them as a script, which a page opened from disk may load."""
    if exception or app.builder.format != "html":
        return
    texts = {
        entry.anchor: f"**{entry.heading}.** {entry.definition}"
        for entry in glossary.entries_of(app)
    }
    for anchor, (work, _) in bibliography.works(Path(app.srcdir, "chapters")).items():
        texts[anchor] = f"{work}."
    definitions = {anchor: markdown_to_html(text) for anchor, text in texts.items()}
    for name in dir(glmlib):
        summary = (inspect.getdoc(getattr(glmlib, name)) or "").partition("\n\n")[0]
        call = html.escape(reference.signature(name))
        definitions[f"glmlib.{name}"] = (
            f"<code>{call}</code>{markdown_to_html(summary)}"
        )
    script = f"window.BOOK_DEFINITIONS = {json.dumps(definitions)};\n"
    Path(app.outdir, "_static", "definitions-data.js").write_text(script, "utf-8")


def register(app: Sphinx) -> None:
    app.connect("doctree-resolved", link_mentions)
    # After the theme's part has taken the tags from between `glmlib` and a name.
    app.connect("html-page-context", link_calls_in_code, priority=600)
    app.connect("build-finished", write_definitions)
    app.add_js_file("definitions.js", loading_method="defer")
    app.add_css_file("finding.css", priority=901)
