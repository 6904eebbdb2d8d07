"""Words on a figure."""

import textwrap

from matplotlib.axes import Axes

from .style import as_text

_NOTE = "glmlib note"


def as_percentage(level: float) -> str:
    return f"{100 * level:.6g}%"


def note_under(ax: Axes, text: str) -> None:
    """Write a small note under the horizontal axis, below any that is there."""
    inches = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi
    text = as_text(textwrap.fill(text, max(int(17 * inches), 24)))
    notes = [each for each in ax.texts if each.get_gid() == _NOTE]
    if text not in [each.get_text() for each in notes]:
        ax.annotate(
            text,
            (0.5, 0),
            xytext=(0, -3),
            xycoords=notes[-1] if notes else ax.xaxis.label,
            textcoords="offset points",
            ha="center",
            va="top",
            fontsize=8,
            color="0.3",
            gid=_NOTE,
        )
