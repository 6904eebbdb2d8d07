"""The rules that every stored notebook keeps. Each yields a message for each breach."""

import ast
import re

import nbformat

from glmlib.notebooks.questions import QUOTATION

MACHINE_PATH = re.compile(
    r"(?<![\w.:/])/(?:root|home|Users|work|tmp|opt|usr|var|private)/\w"
    r"|\b[A-Za-z]:\\+\w|site-packages"
)
# Maths, code, link targets, cross-references and DOIs are not quotations of results.
NOT_RESULTS = re.compile(
    r"\\\$|\$\$.*?\$\$|\$.*?(?<!\\)\$|```.*?```|`.*?`|\]\(.*?\)|https?://\S+|10\.\d{4,}/\S+"
    r"|(?:Exercise|Section|Chapter|Table|Figure)s?\s+[\d.]+(?:(?:,|\s+and|\s+to)\s+[\d.]+)*",
    re.DOTALL,
)
PROSE_DECIMAL = re.compile(r"(?<![\w.])([-−]?)(\d[\d,]*\.\d+)(?!\.?\d)(%?)")
DISAGREEMENT = re.compile(
    r"where the text says|Exercise \S+: (not yet|the answer should)"
)
OUTPUT_NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?")


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def tags(cell):
    return cell.metadata.get("tags", [])


def output_text(cell):
    texts = [
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in cell.get("outputs", [])
        if "image/png" not in output.get("data", {})
    ]
    return "\n".join(texts)


def exercises(notebook):
    """Split the cells into {number: (statement cells, solution cells)}."""
    found, current = {}, None
    for cell in notebook.cells:
        heading = cell.source if cell.cell_type == "markdown" else ""
        if match := re.match(r"### Exercise (\d+\.\d+)", heading):
            parts = found.setdefault(match[1], ([], []))
            current = parts[0]
        elif heading.startswith("#### Solution") and current is not None:
            current = parts[1]
        elif re.match(r"#{1,3} ", heading):
            current = None
        if current is not None:
            current.append(cell)
    return found


def no_errors(notebook):
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if output.output_type == "error":
                yield f"cell {cell.execution_count} stores {output.ename}"


def no_stray_warnings(notebook):
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if output.get("name") == "stderr":
                yield f"cell {cell.execution_count} warns: {output.text[:200]}"
            if any("widget" in kind for kind in output.get("data", {})):
                yield f"cell {cell.execution_count} stores a widget"
        if re.search(
            r"(warnings|simplefilter)\(\s*(action=)?.ignore.\s*\)", cell.source
        ):
            yield f"cell {cell.execution_count} silences every warning"


def no_machine_paths(notebook):
    for cell in code_cells(notebook):
        pages = [o.get("data", {}).get("text/html", "") for o in cell.outputs]
        if match := MACHINE_PATH.search("\n".join([output_text(cell), *pages])):
            yield f"cell {cell.execution_count} shows a path: {match[0]}"


def no_rounding_error(notebook):
    """Negative zeros and the like change with the processor."""
    for cell in code_cells(notebook):
        noise = re.search(r"-0\.0*(?![\d])|\de-1[4-7]\b", output_text(cell))
        if noise and "nbval-ignore-output" not in tags(cell):
            yield f"cell {cell.execution_count} prints rounding error: {noise[0]}"


def run_in_order(notebook):
    for expected, cell in enumerate(code_cells(notebook), start=1):
        if cell.execution_count != expected:
            yield f"code cell {expected} has execution count {cell.execution_count}"


def nothing_skipped(notebook):
    for cell in code_cells(notebook):
        escapes = {"nbval-skip", "raises-exception", "nbval-raises-exception"}
        if escapes & set(tags(cell)) or re.search(
            r"#\s*(PYTEST_VALIDATE|NBVAL)_", cell.source
        ):
            yield f"cell {cell.execution_count} escapes nbval"
        if "nbval-ignore-output" in tags(cell) and re.search(
            r"glmlib\.(expect|check)\(", cell.source
        ):
            yield f"cell {cell.execution_count} holds a check whose output is ignored"


def figures_have_alt_text(notebook):
    for cell in code_cells(notebook):
        figures = sum("image/png" in o.get("data", {}) for o in cell.outputs)
        alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
        if figures and len(alt.split()) < 8:
            yield f"cell {cell.execution_count} needs a sentence of alt text"
        if figures > 1:
            yield f"cell {cell.execution_count} has {figures} figures for one alt text"
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and "![](" in cell.source:
            yield "a Markdown image has no alt text"


def exercises_are_solved(notebook):
    for number, (statement, solution) in exercises(notebook).items():
        if not re.search(r"\*(Concept|Practice|Challenge)\.\*", statement[0].source):
            yield f"exercise {number} names no tier"
        prose = " ".join(c.source for c in solution if c.cell_type == "markdown")
        if len(prose.split()) < 20:
            yield f"exercise {number} has no worked solution"
        elif not solution[0].metadata.get("jp-MarkdownHeadingCollapsed"):
            yield f"the solution of exercise {number} is not folded"
        solved = "\n".join(output_text(cell) for cell in solution)
        code = "\n".join(c.source for c in solution if c.cell_type == "code")
        for cell in (cell for cell in statement if "glmlib.check(" in cell.source):
            if "remove-cell" not in tags(cell):
                yield f"the answer cell of exercise {number} is not tagged remove-cell"
            for key, name in re.findall(r'\.check\(\s*"(.+?)",\s*(\w*)', cell.source):
                if (
                    re.match(r"[\d.]*", key)[0].rstrip(".") != number
                    or f"Exercise {key}: right." not in solved
                ):
                    yield f"the solution of exercise {number} does not pass check {key}"
                if re.search(rf"(?m)^{name} = ", code):
                    yield f"the solution of exercise {number} overwrites {name}"


def results_agree_with_the_text(notebook):
    for cell in code_cells(notebook):
        if DISAGREEMENT.search(output_text(cell)):
            yield f"cell {cell.execution_count} says: {output_text(cell)[:200]}"


def prose_numbers_match_outputs(notebook):
    printed = "\n".join(output_text(cell) for cell in code_cells(notebook))
    values = {float(n.replace(",", "")) for n in OUTPUT_NUMBER.findall(printed)}
    statements = {id(c) for parts in exercises(notebook).values() for c in parts[0]}
    exempt = set(notebook.metadata.get("glmlib", {}).get("numbers_not_in_outputs", []))
    unmatched = set()
    for cell in notebook.cells:
        if cell.cell_type != "markdown" or id(cell) in statements:
            continue
        prose = NOT_RESULTS.sub(" ", QUOTATION.sub("", cell.source))
        for minus, digits, percent in PROSE_DECIMAL.findall(prose):
            if len(re.sub(r"\D", "", digits).lstrip("0")) < 3:
                continue
            stated = float(digits.replace(",", ""))
            tolerance = 0.500001 * 10 ** -len(digits.partition(".")[2])
            # "Falls by 0.979" may quote a negative output; "-0.979" must.
            if not any(
                abs(abs(value) * factor - stated) <= tolerance
                for value in values
                if value < 0 or not minus
                for factor in ((1, 100) if percent else (1,))
            ):
                unmatched.add(digits)
    for digits in sorted(unmatched - exempt):
        yield f"the prose says {digits}, which no output shows"
    for digits in sorted(exempt - unmatched):
        yield f"{digits} is listed as an exception and needs none"


def names_are_on_the_page(notebook):
    shown, removed = set(), set()
    for cell in code_cells(notebook):
        nodes = list(ast.walk(ast.parse(cell.source)))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        made = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        made |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        if "remove-cell" in tags(cell):
            removed |= made
            continue
        shown |= made
        arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
        for name in sorted({name.id for name in names} & (removed - shown - arguments)):
            yield f"{name} is used on the page, but made in a removed cell"


def small_enough(notebook):
    if (size := len(nbformat.writes(notebook).encode())) > 1_000_000:
        yield f"the notebook takes {size:,} bytes"


RULES = [
    no_errors,
    no_stray_warnings,
    no_machine_paths,
    no_rounding_error,
    run_in_order,
    nothing_skipped,
    names_are_on_the_page,
    figures_have_alt_text,
    exercises_are_solved,
    results_agree_with_the_text,
    prose_numbers_match_outputs,
    small_enough,
]
