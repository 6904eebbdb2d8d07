"""Open each solution by saying which of the chapter's cells its code relies on."""

import ast
from collections.abc import Iterator
from symtable import SymbolTable, symtable

from docutils import nodes
from sphinx.application import Sphinx

from .exercises import solution


def global_names(table: SymbolTable) -> Iterator[str]:
    """Give the names that code reads from the notebook, even inside a function."""
    for symbol in table.get_symbols():
        if symbol.is_referenced() and symbol.is_global():
            yield symbol.get_name()
    for child in table.get_children():
        yield from global_names(child)


def statements(cell: nodes.Element) -> Iterator[tuple[list[str], dict[str, bool]]]:
    """Give what each statement reads, and what it binds and whether by an import."""
    try:
        body = ast.parse(cell.astext()).body
    except SyntaxError:  # such as a line of IPython's magic
        return
    for statement in body:
        table = symtable(ast.unparse(statement), "cell", "exec")
        symbols = table.get_symbols()
        bound = {s.get_name(): s.is_imported() for s in symbols if s.is_local()}
        read = list(global_names(table))
        if isinstance(statement, ast.For | ast.With):  # which bind before they read
            read = [name for name in read if name not in bound]
        yield read, bound


def enclosing[T](node: nodes.Element, kind: type[T]) -> T | None:
    while node is not None and not isinstance(node, kind):
        node = node.parent
    return node


def note(sources: dict[str, nodes.section | None]) -> nodes.paragraph:
    """Name the variables by the section that makes them. An import has no section."""
    sections = list(dict.fromkeys(filter(None, sources.values())))
    paragraph = nodes.paragraph(classes=["prerequisites"])
    if not sections:
        paragraph += nodes.Text("Run the chapter's imports before this code.")
        return paragraph
    paragraph += nodes.Text("Run the chapter's cells before this code. It uses ")
    for section in sections:
        names = [name for name, source in sources.items() if source is section]
        for name in names:
            after = " from " if name == names[-1] else ", "
            paragraph += [nodes.literal(name, name), nodes.Text(after)]
        paragraph += nodes.reference("", section[0].astext(), refid=section["ids"][0])
        if section is not sections[-1]:
            paragraph += nodes.Text("; ")
    if not paragraph.astext().endswith("?"):
        paragraph += nodes.Text(".")
    return paragraph


def add_notes(app: Sphinx, doctree: nodes.document) -> None:
    made_in: dict[str, nodes.section | None] = {}
    needs: dict[solution, dict[str, nodes.section | None]] = {}
    own: dict[solution, set[str]] = {}
    for cell in doctree.findall(nodes.container):
        if "cell_input" not in cell["classes"]:
            continue
        folded, section = enclosing(cell, solution), enclosing(cell, nodes.section)
        for read, bound in statements(cell):
            if folded is None:
                made_in |= {n: None if bound[n] else section for n in bound}
                continue
            mine = own.setdefault(folded, set())
            for name in read:
                if name in made_in and name not in mine:
                    needs.setdefault(folded, {})[name] = made_in[name]
            mine.update(bound)
    for folded, sources in needs.items():
        folded.insert(0, note(sources))


def register(app: Sphinx) -> None:
    app.connect("doctree-read", add_notes, priority=460)  # after the solutions fold
