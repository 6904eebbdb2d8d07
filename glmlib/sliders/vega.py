"""Turn the frames of an interactive figure into a Vega 5 specification.

Vega 5 is what JupyterLab draws with no extension and no network. It computes nothing
here: the sliders pick a frame, which points into a pool of ready-made columns.
"""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..plots.style import book_colours
from .panels import Layer, Look, Panel

type Spec = dict[str, Any]

MIME_TYPE = "application/vnd.vega.v5+json"
WIDTH = 720

_INK, _AXIS = "#222222", "#555555"
_GREYS = {"dark": "#444444", "faint": "#aaaaaa"}
_SHAPES = ("circle", "triangle-up", "square", "diamond")
_DASHES = ([1, 0], [7, 4], [2, 3], [8, 3, 2, 3])
_MARKS = {"line": "line", "points": "symbol", "bars": "rect"}
_CONFIG = {
    "axis": {
        "domainColor": _AXIS,
        "tickColor": _AXIS,
        "labelColor": _INK,
        "labelFontSize": 12,
        "labelOverlap": True,
        "labelSeparation": 4,
        "titleColor": _INK,
        "titleFontSize": 13,
        "titleFontWeight": "normal",
        "titlePadding": 6,
    },
    "legend": {"labelColor": _INK, "labelFontSize": 12, "labelLimit": 0, "offset": 8},
    "title": {
        "anchor": "start",
        "color": _INK,
        "fontSize": 13,
        "offset": 8,
        "subtitleColor": _INK,
        "subtitleFontSize": 12,
    },
}


def specification(frames: Sequence[Sequence[Panel]], controls: list[Spec]) -> Spec:
    """Describe frames that come in the order of the product of the controls' values."""
    pool: dict[str, int] = {}  # what does not change is stored once
    contents = [_contents(frame) for frame in frames]
    pointers = [
        " ".join(str(pool.setdefault(text, len(pool))) for text in frame.values())
        for frame in contents
    ]
    cell = {key: f"pool[frame[{place}]]" for place, key in enumerate(contents[0])}
    panels = frames[0]
    notes = ", ".join(cell[number, "note"] for number in range(len(panels)))
    return {
        "$schema": "https://vega.github.io/schema/vega/v5.json",
        "usermeta": {"controls": controls},
        "background": "white",
        "padding": 6,
        "autosize": {"type": "pad", "resize": True},
        "config": _CONFIG,
        "signals": [
            {"name": "pool", "value": list(pool)},
            {"name": "frames", "value": pointers},
            *_control_signals(controls),
            {"name": "notes", "update": f"[{notes}]"},
            {"name": "room", "value": WIDTH},  # the site sets this to fit the screen
            {"name": "across", "update": f"room < 600 ? 1 : {min(len(panels), 2)}"},
            {"name": "wide", "update": "floor(room / across) - 76"},
            {"name": "high", "update": "room < 600 ? 200 : 250"},
        ],
        "title": {"text": {"signal": "settings"}, "fontWeight": "normal", "offset": 12},
        "layout": {"columns": {"signal": "across"}, "padding": 16, "align": "each"},
        "marks": [_group(number, panel, cell) for number, panel in enumerate(panels)],
    }


def _control_signals(controls: list[Spec]) -> list[Spec]:
    signals: list[Spec] = []
    index, settings = "0", []
    for number, control in enumerate(controls):
        name, count = f"slider{number}", len(control["values"])
        # "Range" with a capital is still a slider to the browser, but stops Vega from
        # printing the position beside it, which would be mistaken for the value.
        bind = {"input": "Range", "min": 0, "max": count - 1, "name": control["label"]}
        bind["data-lm-suppress-shortcuts"] = "true"  # or JupyterLab takes arrow keys
        texts = [f"{control['label']}: {value}" for value in control["values"]]
        signals.append({"name": name, "value": control["start"], "bind": bind})
        signals.append({"name": f"texts{number}", "value": texts})
        index = f"({index}) * {count} + toNumber({name})"
        settings.append(f"texts{number}[{name}]")
    count = len(controls[0]["values"])
    signals[0]["on"] = [
        {
            "events": {"type": "timer", "throttle": min(max(8000 // count, 200), 1200)},
            "update": f"playing ? (toNumber(slider0) + 1) % {count} : slider0",
        }
    ]
    play = {"input": "checkbox", "name": "Play"}
    return [
        {"name": "playing", "value": False, "bind": play},
        *signals,
        {"name": "frame", "update": f"split(frames[{index}], ' ')"},
        {"name": "settings", "update": f"join([{', '.join(settings)}], ';  ')"},
    ]


def _contents(frame: Sequence[Panel]) -> dict[tuple, str]:
    """Give, as text, everything in a frame that may change."""
    contents: dict[tuple, str] = {}
    for number, panel in enumerate(frame):
        contents[number, "title"] = panel.title
        contents[number, "note"] = re.sub(r"(?<!\w)-(?=\d)", "−", panel.note)
        for place, layer in enumerate(panel.layers):
            for channel, values in layer.columns.items():
                contents[number, place, channel] = _as_text(values, channel[0], panel)
    return contents


def _as_text(values: np.ndarray, axis: str, panel: Panel) -> str:
    """Round to less than a pixel, which is short, and the same on any processor."""
    _, first, last = {"x": panel.x, "y": panel.y}.get(axis, ("size", 0, 100))
    if axis in panel.log:
        # Zero has no place on a log scale, and tiny values are mostly rounding error.
        floor = min(first, last) * 1e-6
        values = np.where(values > 0, np.maximum(values, floor), np.nan)
        texts = [f"{float(f'{value:.9g}'):.4g}" for value in values]
    else:
        digits = 3 - math.floor(math.log10(abs(last - first)))
        # Rounding twice settles exact halves, and adding zero removes the sign of -0.
        rounded = values.round(digits + 5).round(digits) + 0.0
        texts = [f"{value:.10g}" for value in rounded]
    return " ".join("" if text[-1] in "nf" else text for text in texts)  # nan and inf


def _group(number: int, panel: Panel, cell: dict[tuple, str]) -> Spec:
    data, marks = [], []
    for place, layer in enumerate(panel.layers):
        name, channels = f"layer{number}_{place}", list(layer.columns)
        steps: list[Spec] = [
            {"type": "formula", "as": c, "expr": f"split({cell[number, place, c]},' ')"}
            for c in channels
        ]
        steps.append({"type": "flatten", "fields": channels})
        known = " && ".join(f"datum.{channel} != ''" for channel in channels)
        encoding = {key: {"value": value} for key, value in _style(layer).items()}
        for channel in channels:
            scale = {} if channel == "size" else {"scale": channel[0]}
            encoding[channel] = {"signal": f"+datum.{channel}", **scale}
        if layer.kind == "line":
            encoding["defined"] = {"signal": known}
        else:
            steps.append({"type": "filter", "expr": known})
        data.append({"name": name, "values": [{}], "transform": steps})
        marks.append(
            {
                "type": _MARKS.get(layer.kind, "rule"),
                "from": {"data": name},
                "clip": True,
                "aria": False,
                "encode": {"update": encoding},
            }
        )
    scales, axes = zip(_axis("x", panel), _axis("y", panel), strict=True)
    key_scales, legends = _legend([layer for layer in panel.layers if layer.label])
    return {
        "type": "group",
        "encode": {
            "update": {"width": {"signal": "wide"}, "height": {"signal": "high"}}
        },
        "title": {
            "text": {"signal": cell[number, "title"]},
            "subtitle": {"signal": f"split({cell[number, 'note']}, '\\n')"},
            "frame": "bounds",
        },
        "data": data,
        "scales": [*scales, *key_scales],
        "axes": list(axes),
        "legends": legends,
        "marks": marks,
    }


def _axis(name: str, panel: Panel) -> tuple[Spec, Spec]:
    label, first, last = panel.x if name == "x" else panel.y
    # The margins keep a point at either limit whole.
    span = [6, {"signal": "wide - 6"}] if name == "x" else [{"signal": "high - 6"}, 6]
    scale = {
        "name": name,
        "type": "log" if name in panel.log else "linear",
        "domain": [float(first), float(last)],
        "range": span,
        "zero": False,
    }
    axis = {"scale": name, "title": label, "tickCount": 5, "format": ",~r"}
    if name in panel.log:
        low, high = sorted([first, last])
        leading = (1,) if high / low > 500 else (1, 2, 5)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        ticks = [float(f"{digit}e{power}") for power in powers for digit in leading]
        if high / low >= 10:
            axis |= {"values": [t for t in ticks if low <= t <= high], "tickCount": 50}
    place = {"orient": "bottom"} if name == "x" else {"orient": "left", "minExtent": 34}
    return scale, axis | place


def _style(layer: Layer) -> Spec:
    """Pair each colour with a shape, dashes or a filling, so that none stands alone."""
    colour, turn = _colour_and_turn(layer.look)
    style = {"stroke": colour, "strokeWidth": 1.2}
    if layer.kind == "guide":
        return style | {"strokeWidth": 1, "strokeDash": [4, 3]}
    if layer.kind in ("line", "segments"):
        thick = layer.kind == "line" and layer.look != "faint"
        return style | {"strokeWidth": 2.2 if thick else 1, "strokeDash": _DASHES[turn]}
    style["fill"] = "transparent" if turn % 2 else colour
    if layer.kind == "bars":
        return style | {"fillOpacity": 0.35}  # pale, so that marks over it show
    return style | {"fillOpacity": 0.65, "shape": _SHAPES[turn]}


def _colour_and_turn(look: Look) -> tuple[str, int]:
    if isinstance(look, str):
        return _GREYS[look], 0
    colours = book_colours()
    return colours[look % len(colours)], look % len(_SHAPES)


def _legend(layers: list[Layer]) -> tuple[list[Spec], list[Spec]]:
    if not layers:
        return [], []
    plain = {"fill": "transparent", "strokeDash": [1, 0]}
    keys = [
        plain
        | {"shape": "square" if layer.kind == "bars" else "M-2.6,0H2.6"}
        | _style(layer)
        for layer in layers
    ]
    channels = ("shape", "fill", "stroke", "strokeDash", "strokeWidth")
    scales = [
        {
            "name": channel,
            "type": "ordinal",
            "domain": [layer.label for layer in layers],
            "range": [key[channel] for key in keys],
        }
        for channel in channels
    ]
    legend = {
        "orient": "bottom",
        "direction": "horizontal",
        "columns": {"signal": "wide < 450 ? 2 : 4"},
        "symbolSize": 70,
        "symbolOffset": 6,
        "labelOffset": 10,
        "encode": {"symbols": {"update": {"fillOpacity": {"value": 0.5}}}},
    }
    return scales, [legend | {channel: channel for channel in channels}]
