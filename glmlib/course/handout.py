"""The cells that students get: a master without its solutions."""

from itertools import groupby

from nbformat import NotebookNode, v4

from .assignment import label_of
from .master import START, Master

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
WRITE_HERE = "*Write your answer here, in place of this line.*"
CLOSING = """## Hand in

Restart the kernel and run all the cells, so that every output is up to date. The cell \
below lists anything that is unanswered or malformed. Then **save** the notebook and \
hand in the `.ipynb` file, with its outputs: the recorded lines are what is marked. If \
you are not uploading it to a course site, put your student id in the file's name."""


def handout_cells(master: Master) -> list[NotebookNode]:
    """Build each cell afresh, so that no output or metadata can come along."""
    marked = [question.label for question in master.assignment.marked]
    written = [question.label for question in master.assignment.written]
    cells = []
    for task, section in groupby(master.pieces, key=lambda part: part.task):
        for part in section:
            if not part.hidden and part.cell.cell_type in ("code", "markdown"):
                cells.append(_clean(with_student(part.cell, master, "")))
        if label_of(task) in written:
            cells += [v4.new_code_cell(""), v4.new_markdown_cell(WRITE_HERE)]
    finish = f"homework.finish(\n    marked={marked},\n    written={written},\n)"
    return [*cells, v4.new_markdown_cell(CLOSING), v4.new_code_cell(finish)]


def with_student(cell: NotebookNode, master: Master, student_id: str) -> NotebookNode:
    """Give a cell with the line that starts the homework filled in."""
    assignment = master.assignment
    lines = (
        f'student_id = "{student_id}"  # type your student id between the quotes\n'
        f'homework = Homework("{assignment.name}", student_id, "{assignment.course}")'
        f"\n# Edition {assignment.edition} of this handout. Leave this line as it is."
    )
    source = START.sub(lines, cell.source) if cell.cell_type == "code" else cell.source
    return NotebookNode({**cell, "source": source})


def _clean(cell: NotebookNode) -> NotebookNode:
    if cell.cell_type == "code":
        return v4.new_code_cell(cell.source)
    text = cell.source
    clean = v4.new_markdown_cell(text)
    pictures = cell.get("attachments", {}).items()
    if used := {name: each for name, each in pictures if f"attachment:{name}" in text}:
        clean.attachments = used
    return clean
