"""Ask the guide's tables as questions, which end in a model and code to copy."""

import html
import re
from dataclasses import dataclass

from sphinx.application import Sphinx

MARKER = "<!-- the site asks its questions here -->"
TABLE = re.compile(r"^\|.*\n\|[-|:]+\n((?:\|.*\n)+)", re.MULTILINE)
IMPORTS = re.compile(r"^(?:import|from) .*", re.MULTILINE)
COLUMN = re.compile(r"`(\w+)` ((?:is|holds|numbers|labels) (?:`.+?`|[^;.])+)")
PATTERN = "The pattern, whose names and family you may need to change:"


@dataclass(frozen=True)
class Route:
    """A row of the table of responses or of designs, with its model's calls."""

    response: str  # empty for a design, which may go with any response
    case: str
    advice: str
    calls: tuple[str, ...]


def read_routes(guide: str) -> list[Route]:
    responses, designs, fits = (_rows(table) for table in TABLE.findall(guide))
    calls = {name.strip("*"): tuple(re.findall("`(.+?)`", x)) for name, x in fits}

    def calls_for(link: str) -> tuple[str, ...]:
        return calls.get(link[1 : link.index("]")], ())

    routes, response = [], ""
    for kind, case, model, reading, checks in responses:
        response = kind or response
        advice = (
            f"**{model}.** One more unit of `x` {reading[0].lower()}{reading[1:]}. "
            f"Check first: {checks[0].lower()}{checks[1:]}."
        )
        routes.append(Route(response, case, advice, calls_for(model)))
    for case, method, remark in designs:
        routes.append(Route("", case, f"**{method}.** {remark}.", calls_for(method)))
    return routes


def script(call: str, guide: str) -> str:
    """Set a call of the guide among the imports and the printing that it needs."""
    if call.startswith("bmb."):
        lines = [
            f"model = {call}  # add priors of your own",
            "posterior = glmlib.sample(model)",
            "print(glmlib.coefficients(model, posterior=posterior))",
        ]
    elif call.startswith(("glmlib.fit", "glmm.fit")):
        data = ", data=d" if call.startswith("glmm") else ""
        lines = [
            f"fit = {call}",
            "print(glmlib.coefficients(fit))",
            f"print(glmlib.diagnose(fit{data}))",
        ]
    else:
        lines = [f"fit = {call}", "print(fit.summary())"]
    used = set(re.findall(r"\w+", call))
    notes = [f"# {name} {role}" for name, role in COLUMN.findall(guide) if name in used]
    loading = 'd = pd.read_csv("my_file.csv")'
    body = "\n".join([loading, *(note.replace("`", "") for note in notes), *lines])
    names = set(re.findall(r"(?<![\w.])\w+", body))

    imports = [line for line in IMPORTS.findall(guide) if line.split()[-1] in names]
    return "\n".join([*imports, "", body])


def questions(guide: str) -> str:
    """Write every question and outcome. static/guide.js shows those that apply."""
    routes = dict(enumerate(read_routes(guide)))
    responses = list(dict.fromkeys(x.response for x in routes.values() if x.response))

    def cases(response: str) -> dict[str, str]:
        return {
            f"route-{n}": x.case for n, x in routes.items() if x.response == response
        }

    kinds = {f"response-{number}": kind for number, kind in enumerate(responses)}
    blocks = [_fieldset("1. What is your response?", "response", "radio", kinds)]
    for name, kind in kinds.items():
        group = _fieldset("2. Which describes it best?", name, "radio", cases(kind))
        blocks.append(_shown_for(name, group))
    design = "3. Is any of these true of your study?"
    blocks.append(_fieldset(design, "design", "checkbox", cases("")))
    blocks.append('<p class="guide-status" role="status"></p>')
    for number, route in routes.items():
        parts = [route.advice]
        for call in route.calls:
            lead = "By Bayes:" if call.startswith("bmb.") else "Code to copy:"
            parts.append(lead if route.response else PATTERN)
            parts.append(f"```python\n{script(call, guide)}\n```")
        blocks.append(_shown_for(f"route-{number} outcome", "\n\n".join(parts)))
    return "\n\n".join(["`````{container} guide", *blocks, "`````"])


def _rows(table: str) -> list[list[str]]:
    return [
        [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", row)[1:-1]]
        for row in table.splitlines()
    ]


def _fieldset(legend: str, name: str, kind: str, choices: dict[str, str]) -> str:
    labels = "".join(
        f'<label><input type="{kind}" name="{name}" value="{value}"> '
        f"{html.escape(words)}</label>"
        for value, words in choices.items()
    )
    return f"<fieldset><legend>{legend}</legend>{labels}</fieldset>"


def _shown_for(classes: str, content: str) -> str:
    return f"````{{container}} follows {classes}\n\n{content}\n\n````"


def add_questions(app: Sphinx, docname: str, source: list[str]) -> None:
    if MARKER in source[0]:
        script_tag = (
            f'<script defer src="{"../" * docname.count("/")}_static/guide.js">'
        )
        asked = f"{questions(source[0])}\n\n{script_tag}</script>"
        source[0] = source[0].replace(MARKER, asked)


def register(app: Sphinx) -> None:
    app.connect("source-read", add_questions, priority=400)  # before links are mended
