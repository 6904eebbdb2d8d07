"""Find which columns a formula uses, and make rows of them with other values."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

_QUOTED = re.compile(r"""Q\(\s*(["'])(.*?)\1\s*\)|(`)(.*?)`""")
_TEXT = re.compile(r"""(["']).*?\1""")


def columns_in(terms: str, columns: Iterable[Any]) -> list[str]:
    """Name the columns that some terms of a formula mention, in the formula's order."""
    places = {m[2] or m[4]: m.start() for m in _QUOTED.finditer(terms)}
    bare = terms
    for pattern in (_QUOTED, _TEXT):
        bare = pattern.sub(lambda match: " " * len(match[0]), bare)
    known = {name for name in columns if isinstance(name, str)}
    # A word before a bracket is a function, and one before "=" is an argument's name.
    for match in re.finditer(r"(?<![\w.])[^\W\d][\w.]*+(?!\s*(\(|=[^=]))", bare):
        places.setdefault(match[0], match.start())
    for match in re.finditer(r"(?<![\w.])(\w+)\.\w+\(", bare):  # as in x.mean()
        places.setdefault(match[1], match.start())
    return sorted(known & places.keys(), key=places.__getitem__)


def is_factor(column: pd.Series, terms: str) -> bool:
    """Whether a formula takes a column's values as names, and not as amounts."""
    name = re.escape(str(column.name))
    wrapped = rf"""\b[CST]\(\s*(Q\(\s*["']|`)?{name}(["']\s*\)|`)?\s*[,)]"""
    groups = " ".join(re.findall(r"\|([^)]*)", terms))
    return (
        column.dtype.kind not in "iuf"
        or bool(re.search(wrapped, terms))
        or bool(columns_in(groups, [column.name]))
    )


def levels_of(column: pd.Series) -> list[Any]:
    """List the values that occur, in their categories' order or else sorted."""
    return column.dropna().drop_duplicates().sort_values().tolist()


def reference_first(column: pd.Series, terms: str) -> list[Any]:
    """List a factor's values, beginning with the formula's reference level."""
    name = re.escape(str(column.name))
    chosen = re.search(
        rf"""\b{name}\s*,\s*Treatment\((?:reference\s*=\s*)?["']?(.*?)["']?\)""", terms
    )
    return sorted(levels_of(column), key=lambda v: not (chosen and str(v) == chosen[1]))


def plain(column: pd.Series) -> pd.Series:
    """Give a column with no gaps a type that every library reads, and reads quickly."""
    if column.dtype.kind in "iufb":
        return column.astype(getattr(column.dtype, "numpy_dtype", column.dtype))
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    return column.astype(pd.CategoricalDtype(levels_of(column), ordered=True))


def conform(values: pd.Series, like: pd.Series, factor: bool) -> pd.Series:
    """Give new values the fitted column's type, and refuse any that it cannot hold."""
    name = like.name
    if missing := int(values.isna().sum()):
        raise ValueError(
            f"{name} is missing in {missing:,} of the rows given. Drop or fill them."
        )
    if factor:
        levels = levels_of(like)
        if len(unknown := values[~values.isin(levels)]):
            listed = str(levels) if len(levels) <= 12 else f"{levels[:12]} and others"
            raise ValueError(
                f"The model has not seen {name} = {unknown.tolist()[0]!r}. The values "
                f"of {name} are {listed}."
            )
        return values.astype(object).astype(like.dtype)
    if values.dtype.kind not in "iufb" or not np.isfinite(values.astype(float)).all():
        raise ValueError(f"{name} must be finite numbers, not {values.tolist()[:3]}.")
    return values.astype(float)
