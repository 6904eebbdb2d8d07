"""Figures with sliders, which go on working when Python has stopped."""

import itertools
import math
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import vl_convert

from ..plots.style import SHARPNESS, palette_png
from .panels import Panel
from .vega import MIME_TYPE, Spec, specification

_MOST_FRAMES = 2000


class Slider:
    """One control of a figure made by `interact`.

    Parameters
    ----------
    label
        What the control sets, with its units.
    values
        The numbers at which it stops, from left to right, at any spacing.
    start
        The value that it has at first, and in the still picture. By default, the first.
    """

    def __init__(
        self, label: str, values: Iterable[float], start: float | None = None
    ) -> None:
        numbers = np.array(list(values))
        if numbers.ndim != 1 or len(numbers) < 2 or numbers.dtype.kind not in "iuf":
            raise ValueError(f"The slider {label!r} needs two or more numbers.")
        if not np.isfinite(numbers).all():
            raise ValueError(f"The slider {label!r} has a missing or infinite value.")
        # Steps of 0.1 miss their marks slightly, and would show zero as 2e-16.
        numbers = numbers.round(12) + 0
        at_start = np.isclose(
            numbers, numbers[0] if start is None else start, atol=1e-12
        )
        if not at_start.any():
            raise ValueError(f"The slider {label!r} has no value {start} to start at.")
        self.label, self.values = label, numbers.tolist()
        self.position = int(at_start.argmax())


@dataclass
class InteractiveFigure:
    """A Vega specification, which a notebook shows and stores beside a still."""

    spec: Spec = field(repr=False)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        still, size = palette_png(vl_convert.vega_to_png(self.spec, scale=SHARPNESS))
        data = {MIME_TYPE: self.spec, "image/png": b64encode(still).decode()}
        return data, {"image/png": size}


def interact(
    draw: Callable[..., Panel | Sequence[Panel]], /, **sliders: Slider
) -> InteractiveFigure:
    """Make a figure with sliders, and a control that plays the first of them.

    Every frame is computed now, so the figure responds at once and needs no running
    kernel. Make this call the last line of a cell. A viewer that cannot draw the figure
    shows a still picture of the starting values, as JupyterLab does until the cell has
    been run or the notebook is trusted.

    Parameters
    ----------
    draw
        A function that takes each slider's value by name, and returns a `Panel` or
        several. It is called for every combination of values. The numbers, titles and
        notes may change between calls, but the axes and the series may not. Missing
        and infinite numbers are left out.
    **sliders
        A `Slider` for each argument of `draw`.

    Examples
    --------
    >>> def draw(slope):
    ...     x = np.linspace(-4, 4, 50)
    ...     panel = glmlib.Panel(("Predictor", -4, 4), ("Probability", 0, 1))
    ...     panel.line(x, 1 / (1 + np.exp(-slope * x)))
    ...     return panel
    >>> glmlib.interact(draw, slope=glmlib.Slider("Slope", [0, 0.5, 1, 2, 4]))
    InteractiveFigure()
    """
    if not sliders or not all(isinstance(s, Slider) for s in sliders.values()):
        raise ValueError(
            "Give each argument of the drawing function a glmlib.Slider, as in "
            "slope=glmlib.Slider('Slope', [0, 1, 2])."
        )
    if (count := math.prod(len(s.values) for s in sliders.values())) > _MOST_FRAMES:
        raise ValueError(
            f"The sliders have {count:,} combinations, and the notebook would store a "
            f"frame for each. Use fewer values, to make at most {_MOST_FRAMES:,}."
        )
    frames: list[Sequence[Panel]] = []
    for values in itertools.product(*(slider.values for slider in sliders.values())):
        setting = dict(zip(sliders, values, strict=True))
        drawn = draw(**setting)
        panels = drawn if isinstance(drawn, Sequence) else [drawn]
        if not panels or not all(isinstance(panel, Panel) for panel in panels):
            raise ValueError(f"At {setting}, the function returned no glmlib.Panel.")
        if frames and _outline(panels) != _outline(frames[0]):
            raise ValueError(
                f"At {setting}, the axes or the series differ from the first frame's. "
                "Keep limits and labels fixed. To hide a series, give it no points."
            )
        frames.append(panels)
    controls = [
        {"label": s.label, "values": [_shown(v) for v in s.values], "start": s.position}
        for s in sliders.values()
    ]
    return InteractiveFigure(specification(frames, controls))


def _outline(panels: Sequence[Panel]) -> list[tuple]:
    return [
        (p.x, p.y, p.log, [(layer.kind, layer.label, layer.look) for layer in p.layers])
        for p in panels
    ]


def _shown(value: float) -> str:
    text = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return text.replace("-", "−")
