"""Choose what goes on a chapter's slides, in the chapter's own words."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from ...exercises.choices import choice_verdict
from ...exercises.feedback import answer_key
from ...notebooks.captions import CAPTION
from ...notebooks.questions import read_question
from .blocks import Block, read_blocks
from .layout import LINE_LENGTH, LINES, Passage, bullet, height, slide, slides
from .sentences import definitions, ending, opening, sentences

CLOSING_SECTIONS = ("The answer", "Summary")
CALLOUT = re.compile(r"\*\*(Pitfall|Report)\.\*\*\s*(.*)", re.DOTALL)
QUESTION = re.compile(r"\*\*[^*]+\?\*\*")
EXCERPT = 5 * LINE_LENGTH  # how much of a paragraph is worth putting on a screen


class Lecture:
    """A chapter's deck as pandoc's Markdown, and the pictures that it names."""

    def __init__(self, notebook: Path) -> None:
        self.folder = "figures/" + re.sub(r"\W", "_", notebook.stem)
        self.pictures: dict[str, bytes] = {}
        blocks = list(read_blocks(notebook))
        if not blocks or blocks[0].kind != "h1":
            raise ValueError(f"{notebook} must begin with a title, as in '# Title'.")
        sections: list[tuple[Block, list[Block]]] = []
        for block in blocks:
            if block.kind in ("h1", "h2", "h3"):
                sections.append((block, []))
            else:
                sections[-1][1].append(block)
        topics = [
            block.text
            for block in blocks
            if block.kind == "h2" and block.text not in CLOSING_SECTIONS
        ]

        # Without a hard space, pandoc would read "6. Poisson regression" as a list.
        header = {"title": blocks[0].text.replace(". ", ".\xa0", 1), "lang": "en-GB"}
        deck = [
            f"---\n{yaml.safe_dump(header, allow_unicode=True, sort_keys=False)}---"
        ]
        deck += self._opening(sections[0][1])
        if topics:
            deck += slides("Outline", [Passage(bullet(topic)) for topic in topics])
        for heading, body in sections[1:]:
            if heading.kind == "h2" and heading.text in topics:
                deck.append(f"# {heading.text}")
            if heading.text == "Summary":
                told = [block.text for block in body if block.kind != "question"]
                deck += _in_full("Summary", " ".join(told))
            else:
                deck += self._section(heading.text, body)
        self.markdown = "\n\n".join(deck) + "\n"

    def _opening(self, blocks: list[Block]) -> Iterator[str]:
        """Give the question with its setting, and then the data."""
        for index, block in enumerate(blocks):
            if question := QUESTION.search(block.text):
                told = [x.text for x in blocks[: index + 1] if x.kind == "paragraph"]
                setting, _, rest = " ".join(told).partition(question[0])
                points = [Passage(bullet(point)) for point in sentences(setting)]
                asked = Passage(question[0], rest.strip())
                yield from slides("The question", [*points, asked])
                blocks = blocks[index + 1 :]
                break
        yield from self._section("The data", blocks, set_scene=False)

    def _section(
        self, title: str, blocks: list[Block], set_scene: bool = True
    ) -> Iterator[str]:
        """Run the prose and equations together, between the slides that stand alone."""
        waiting: list[Passage] = []
        for index, passages in enumerate(_passages(blocks, set_scene)):
            waiting += passages
            if alone := self._alone(title, blocks[index], blocks[index + 1 :]):
                yield from [*slides(title, waiting), *alone]
                waiting = []
        yield from slides(title, waiting)

    def _alone(self, title: str, block: Block, later: list[Block]) -> list[str]:
        """Give the slides of a figure, a table, a question or a box."""
        notes = later[0].text if later and later[0].kind == "paragraph" else ""
        if block.kind == "question":
            return _quick_question(block.text)
        if block.kind == "figure":
            if later and (caption := CAPTION.match(later[0].text)):
                title = f"{title}: Figure {caption[1]}"
                told = [x.text for x in later[1:2] if x.kind == "paragraph"]
                notes = "\n\n".join([later[0].text, *told])
            return [slide(title, self._figure(block), notes)]
        if block.kind == "table":
            head, rule, *rows = block.text.split("\n")
            passages = [Passage(row, notes) for row in rows]
            return slides(title, passages, f"{head}\n{rule}\n")
        if block.kind == "quote" and (box := CALLOUT.match(block.text)):
            first, *rest = sentences(box[2])
            whole = f"{first}\n\n{' '.join(rest)}".strip()
            if box[1] == "Pitfall" and height(whole) <= LINES:
                return [slide("Pitfall", whole)]
            return _in_full(box[1], box[2])
        return []

    def _figure(self, block: Block) -> str:
        # Named by content, so that an edited deck keeps the pictures that it had.
        digest = hashlib.sha256(block.picture).hexdigest()[:6]
        name = f"{self.folder}/{len(self.pictures) + 1:02}-{digest}.png"
        self.pictures[name] = block.picture
        return f"![{_as_markdown(block.text)}]({name})"


def _as_markdown(text: str) -> str:
    return re.sub(r"([\[\]$*_<\\^~@])", r"\\\1", " ".join(text.split()))


def _quick_question(quotation: str) -> list[str]:
    """Show the choices, and keep the verdicts for the speaker's notes."""
    question = read_question(quotation)
    entry = answer_key(question.label)
    # The backslash keeps pandoc from reading "(a)" as the start of another list.
    choices = [
        Passage(
            bullet(rf"\({letter}) {text}"),
            rf"\({letter}) {_as_markdown(choice_verdict(entry, letter))}",
        )
        for letter, text in question.choices.items()
    ]
    return slides("Quick question", [Passage(question.asks), *choices])


def _in_full(title: str, text: str) -> list[str]:
    return slides(title, [Passage(bullet(point)) for point in sentences(text)])


def _passages(blocks: list[Block], set_scene: bool) -> list[list[Passage]]:
    """Give what each block adds to the running text. No sentence is used twice."""
    prose = {i: x.text for i, x in enumerate(blocks) if x.kind == "paragraph"}
    unused = {index: sentences(text) for index, text in prose.items()}
    passages: list[list[Passage]] = [[] for _ in blocks]

    # Equations and lists choose first, since they need the words that lead to them.
    for index, block in enumerate(blocks):
        before, after = unused.get(index - 1, []), unused.get(index + 1, [])
        if block.kind == "math_block":
            sequel = after.pop(0) if after and _explains(after[0]) else ""
            lines = LINES - 1.5 - height(block.text) - height(sequel)
            lead = ending(before, int(lines * LINE_LENGTH))
            del before[len(before) - len(lead) :]
            text = f"{' '.join(lead)}\n\n{block.text}\n\n{sequel}".strip()
            notes = prose.get(index + 1, prose.get(index - 1, ""))
            passages[index] = [Passage(text, notes)]
        elif block.kind == "list":
            items = re.split(r"\n(?=[-*] |\d+\. )", block.text)
            if before:
                items[0] = f"{before.pop()}\n\n{items[0]}"
            passages[index] = [Passage(item) for item in items]

    for index, parts in unused.items():
        chosen = definitions(parts, EXCERPT)
        if not chosen and set_scene and index == 0 and not any(passages[1:2]):
            chosen = opening(parts, EXCERPT)
        points = [bullet(part) for part in chosen]
        if points and height(together := "\n".join(points)) <= LINES:
            points = [together]
        passages[index] = [Passage(point, prose[index]) for point in points]
    return passages


def _explains(sentence: str) -> bool:
    """Say whether a sentence finishes an equation's own, or names what is in it."""
    complete = sentence.endswith((".", ".**"))
    return complete and (sentence[0].islower() or "**" in sentence or "$" in sentence)
