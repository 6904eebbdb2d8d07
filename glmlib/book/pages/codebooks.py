"""Write the data appendix from the codebooks."""

from docutils import nodes
from sphinx.application import Sphinx

import glmlib

from ...datasets import file_name
from .generated import fill_marker


def index_table() -> str:
    lines = ["| Data set | Question | Rows |", "|:--|:--|--:|"]
    for name, entry in glmlib.catalog().iterrows():
        question = " ".join(entry["question"].split()).replace("|", r"\|")
        lines.append(f"| [`{name}`](#{name}) | {question} | {entry['rows']:,} |")
    return "\n".join(lines)


def codebook_section(name: str) -> str:
    return "\n\n".join(
        [
            f"## {name}",
            glmlib.codebook(name).to_markdown(),
            f'```python\n{name} = glmlib.load("{name}")\n```',
            f"{{download}}`Download {file_name(name)} </data/{file_name(name)}>`",
        ]
    )


def data_appendix() -> str:
    sections = map(codebook_section, glmlib.catalog().index)
    return "\n\n".join([index_table(), *sections])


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
