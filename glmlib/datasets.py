"""The book's data sets. Each is a CSV file with a TOML codebook beside it."""

import difflib
import os
import textwrap
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

_DATA = Path(str(files("glmlib.data")))
_DTYPES = {"integer": "int64", "binary": "int64", "number": "float64", "text": "str"}
# JupyterLab reads a bare \$ as the start of maths, but no formula crosses a tag.
DOLLAR = r"<span>\$</span>"


@dataclass(frozen=True, repr=False)
class Codebook:
    """What a data set holds, where it came from and on what terms.

    ``columns`` maps each column's name to its ``type``, its ``description`` and,
    where they apply, its ``unit`` or its ``levels``.
    """

    name: str
    title: str
    question: str
    description: str
    study: str
    source: str
    licence: str
    notes: tuple[str, ...]
    columns: dict[str, dict[str, Any]]

    def to_markdown(self) -> str:
        """Return the codebook as Markdown, without a heading."""
        table = ["| Column | Type | Description | Unit or levels |", "|---" * 4 + "|"]
        for name, column in self.columns.items():
            cells = [f"`{name}`", column["type"], column["description"], _scale(column)]
            table.append("| " + " | ".join(map(escape_markdown, cells)) + " |")
        blocks = [
            f"*{escape_markdown(self.question)}*",
            escape_markdown(self.description),
            "\n".join(table),
            "\n".join(f"- {escape_markdown(note)}" for note in self.notes),
            f"**Study.** {escape_markdown(self.study)}",
            f"**Source.** {escape_markdown(self.source)}",
            f"**Licence.** {escape_markdown(self.licence)}",
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    _repr_markdown_ = to_markdown

    def __repr__(self) -> str:
        lines = [f"{self.name}: {self.title}", self.question, "", self.description, ""]
        for name, column in self.columns.items():
            kind = "; ".join(filter(None, [column["type"], _scale(column)]))
            lines.append(f"{name} ({kind}): {column['description']}")
        lines += ["", *(f"- {note}" for note in self.notes), "", f"Study: {self.study}"]
        lines += [f"Source: {self.source}", f"Licence: {self.licence}"]
        return "\n".join(textwrap.fill(x, 88, subsequent_indent="  ") for x in lines)


def load(name: str) -> pd.DataFrame:
    """Load one of the book's data sets.

    Parameters
    ----------
    name : str
        A name listed by `catalog`, such as ``"wells"``.

    Returns
    -------
    pandas.DataFrame
        A fresh copy. Binary columns are 0/1 integers, and the first level of each
        category is its reference level.
    """
    _check_name(name)
    paths = (_DATA / each for each in (file_name(name), f"{name}.toml"))
    return _read(name, *(path.stat().st_mtime_ns for path in paths)).copy()


@lru_cache(maxsize=4)  # the grader loads the same data for every student
def _read(name: str, *_edited: int) -> pd.DataFrame:
    columns = codebook(name).columns
    dtypes = {label: _dtype(column) for label, column in columns.items()}
    return pd.read_csv(_DATA / file_name(name), dtype=dtypes)


def catalog() -> pd.DataFrame:
    """List the book's data sets.

    Returns
    -------
    pandas.DataFrame
        Columns ``title``, ``rows`` and ``question``, indexed by name.
    """
    books = map(codebook, _names())
    rows = [(b.name, b.title, len(load(b.name)), b.question) for b in books]
    table = pd.DataFrame(rows, columns=["name", "title", "rows", "question"])
    return table.set_index("name")


def codebook(name: str) -> Codebook:
    """Describe one of the book's data sets.

    Parameters
    ----------
    name : str
        A name listed by `catalog`.

    Returns
    -------
    Codebook
        Its question, columns, units, cautions, source and licence.
    """
    _check_name(name)
    fields = tomllib.loads((_DATA / f"{name}.toml").read_text(encoding="utf-8"))
    return Codebook(name=name, notes=tuple(fields.pop("notes")), **fields)


def file_name(name: str) -> str:
    """Name the file that holds a data set. A large one is compressed."""
    plain = f"{name}.csv"
    return plain if (_DATA / plain).is_file() else f"{plain}.gz"


def _names() -> list[str]:
    paths = map(os.path.splitext, os.listdir(_DATA))
    return sorted(stem for stem, suffix in paths if suffix == ".toml")


def _check_name(name: object) -> None:
    listing = "glmlib.catalog() lists the data sets."
    if not isinstance(name, str | os.PathLike):
        raise TypeError(
            "A data set's name must be a string, such as 'wells', "
            f"not {type(name).__name__}. {listing}"
        )
    if name in _names():
        return
    text = os.fspath(name)
    stem = os.path.splitext(os.path.basename(text))[0]
    nearest = difflib.get_close_matches(stem.lower(), _names(), n=1)
    hint = f"Did you mean {nearest[0]!r}? {listing}" if nearest else listing
    if stem != name:
        raise ValueError(
            f"{text!r} looks like a path, not the name of a data set. {hint} "
            "To read a file of your own, use pandas.read_csv."
        )
    raise ValueError(f"There is no data set named {name!r}. {hint}")


def _dtype(column: dict[str, Any]) -> str | pd.CategoricalDtype:
    if column["type"] == "category":
        # Bambi sorts an unordered category, which changes its reference level.
        return pd.CategoricalDtype(column["levels"], ordered=True)
    return _DTYPES[column["type"]]


def _scale(column: dict[str, Any]) -> str:
    return column.get("unit") or ", ".join(column.get("levels", []))


def escape_markdown(text: str) -> str:
    """Keep a codebook's dollar signs and bars as they are, even in a table."""
    return text.replace("$", DOLLAR).replace("|", r"\|")
