"""What one frame of an interactive figure holds."""

from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Limits = tuple[str, float, float]
type Look = int | Literal["dark", "faint"]


@dataclass
class Layer:
    """One series. Only its columns may change from frame to frame."""

    kind: str
    label: str
    look: Look
    columns: dict[str, NDArray[np.float64]]


@dataclass
class Panel:
    """One pair of axes in a figure made by `interact`.

    Draw on it with the methods `line`, `points`, `bars`, `segments` and `guide`. All
    but the last take a `label` for the legend and a `look`: "dark", "faint", or a
    number from 0 that picks a colour with its own marker, dashes and filling.

    Parameters
    ----------
    x, y
        Each axis as `(label, left or bottom, right or top)`.
    title
        A heading.
    note
        A line or two under the heading, for numbers that change with the sliders.
        About 45 characters a line fit a telephone.
    log
        The axes that have a log scale: "x", "y" or "xy".
    """

    x: Limits
    y: Limits
    _: KW_ONLY
    title: str = ""
    note: str = ""
    log: Literal["", "x", "y", "xy"] = ""
    layers: list[Layer] = field(default_factory=list, init=False, repr=False)

    def __post_init__(self) -> None:
        for name, axis in {"x": self.x, "y": self.y}.items():
            ends = {e for e in axis[1:] if isinstance(e, Real) and np.isfinite(e)}
            if len(axis) != 3 or len(ends) != 2:
                raise ValueError(
                    f"Give {name} as a label and two different, finite limits, such "
                    f"as ('Age', 0, 90), not {axis!r}."
                )
            if name in self.log and min(axis[1:]) <= 0:
                raise ValueError(f"A log scale for {name} needs limits above zero.")

    def line(self, x: ArrayLike, y: ArrayLike, label: str = "", look: Look = 0) -> None:
        """Join points in order. Each row of a two-dimensional `y` is its own line."""
        self._add("line", label, look, x=x, y=y)

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        label: str = "",
        look: Look = "dark",
        size: ArrayLike = 36,
    ) -> None:
        """Mark points. `size` is an area in square pixels, for all or for each."""
        self._add("points", label, look, x=x, y=y, size=size)

    def bars(
        self,
        x: ArrayLike,
        y: ArrayLike,
        label: str = "",
        look: Look = 0,
        width: float = 0.8,
        bottom: ArrayLike = 0,
    ) -> None:
        """Draw bars centred on `x`, from `bottom` up to `y`."""
        left, right = np.subtract(x, width / 2), np.add(x, width / 2)
        self._add("bars", label, look, x=left, x2=right, y=y, y2=bottom)

    def segments(
        self,
        x: ArrayLike,
        y: ArrayLike,
        x2: ArrayLike,
        y2: ArrayLike,
        label: str = "",
        look: Look = "faint",
    ) -> None:
        """Join each point `(x, y)` to its own `(x2, y2)`."""
        self._add("segments", label, look, x=x, y=y, x2=x2, y2=y2)

    def guide(self, *, x: float | None = None, y: float | None = None) -> None:
        """Rule a thin dashed line across the panel at `x`, at `y`, or at both."""
        if x is not None:
            self._add("guide", "", "dark", x=x, x2=x, y=self.y[1], y2=self.y[2])
        if y is not None:
            self._add("guide", "", "dark", x=self.x[1], x2=self.x[2], y=y, y2=y)

    def _add(self, kind: str, label: str, look: Look, **given: ArrayLike) -> None:
        if not (look in ("dark", "faint") or isinstance(look, int | np.integer)):
            raise ValueError(f"look is 'dark', 'faint' or an integer, not {look!r}.")
        arrays = [np.asarray(values, dtype=float) for values in given.values()]
        try:
            arrays = [np.atleast_2d(a) for a in np.broadcast_arrays(*arrays)]
        except ValueError:
            shapes = {name: np.shape(values) for name, values in given.items()}
            raise ValueError(f"The lengths for {kind} differ: {shapes}.") from None
        # A gap after each row keeps one line from running into the next.
        gap = np.full((len(arrays[0]), 1), np.nan)
        columns = [np.hstack([array, gap]).ravel()[:-1] for array in arrays]
        self.layers.append(
            Layer(kind, label, look, dict(zip(given, columns, strict=True)))
        )
