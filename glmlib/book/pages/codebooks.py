"""Write the data appendix from the codebooks."""

from docutils import nodes
from sphinx.application import Sphinx

import glmlib

from ...datasets import escape_markdown, file_name
from .generated import fill_marker


def index_table() -> str:
    lines = ["| Data set | Question | Rows |", "|:--|:--|--:|"]
    for name, entry in glmlib.catalog().iterrows():
        question = escape_markdown(" ".join(entry["question"].split()))
        lines.append(f"| [`{name}`](#{name}) | {question} | {entry['rows']:,} |")
    return "\n".join(lines)


def data_appendix(downloads: bool = True) -> str:
    blocks = [index_table()]
    for name in glmlib.catalog().index:
        blocks += [
            f"## {name}",
            glmlib.codebook(name).to_markdown().strip(),
            f'```python\n{name} = glmlib.load("{name}")\n```',
        ]
        if downloads:
            file = file_name(name)
            blocks.append(f"{{download}}`Download {file} </data/{file}>`")
    return "\n\n".join(blocks)


def keep_underscores(app: Sphinx, doctree: nodes.document) -> None:
    """Let ``#british_doctors`` work in a URL: docutils makes it a hyphen."""
    for section in doctree.findall(nodes.section):
        title = section[0].astext()
        if "_" in title and title.isidentifier() and title not in doctree.ids:
            section["ids"].append(title)
            doctree.ids[title] = section


def register(app: Sphinx) -> None:
    fill_marker(app, "data sets", data_appendix)
    app.connect("doctree-read", keep_underscores)
