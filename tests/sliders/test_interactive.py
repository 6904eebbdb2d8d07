"""Figures with sliders, checked by having Vega draw them."""

import copy
import re
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
import vl_convert
from PIL import Image

import glmlib
from glmlib import Panel, Slider
from glmlib.sliders.vega import MIME_TYPE

CHAPTERS = sorted((Path(__file__).parents[2] / "chapters").glob("[0-9]*.ipynb"))
UNIT = ("Unit", 0, 1)


def drawn(figure, *positions):
    """The SVG with the sliders at these positions."""
    spec = copy.deepcopy(figure.spec)
    signals = {signal["name"]: signal for signal in spec["signals"]}
    for number, position in enumerate(positions):
        signals[f"slider{number}"]["value"] = position
    return vl_convert.vega_to_svg(spec)


def markers(svg):
    """The pixel positions of each series of points."""
    return [
        np.array([re.findall(r"[-\d.]+", p.get("transform")) for p in group], float)
        for group in ElementTree.fromstring(svg).iter()
        if group.get("class") == "mark-symbol role-mark"
    ]


def lines(svg):
    return re.findall(r'class="mark-line role-mark"[^>]*><path d="(.*?)"', svg)


def one_panel(add, x=UNIT, y=UNIT, **options):
    def draw(value):
        panel = Panel(x, y, **options)
        add(panel, value)
        return panel

    return glmlib.interact(draw, value=Slider("Value", [0, 1]))


@pytest.mark.parametrize("positions", [(0, 0), (2, 0), (1, 1), (2, 1)])
def test_sliders_put_a_point_where_python_did(positions):
    across, up = [0.1, 0.25, 0.9], [10, 100]

    def draw(x, y):
        panel = Panel(UNIT, ("Height", 1, 1000), log="y", note=f"Sum {x + y}")
        panel.points([0, 1], [1, 1000])  # the corners
        panel.points(x, y)
        return panel

    figure = glmlib.interact(draw, x=Slider("Across", across), y=Slider("Up", up))
    svg = drawn(figure, *positions)
    (origin, corner), (point,) = markers(svg)
    x, y = across[positions[0]], up[positions[1]]
    shares = (point - origin) / (corner - origin)
    assert shares == pytest.approx([x, np.log10(y) / 3], abs=1e-3)
    assert f"Sum {x + y}" in svg
    assert re.search(rf"Across: {x};\s+Up: {y}<", svg)


def test_the_figure_starts_where_it_is_told():
    slider = Slider("Slope", np.arange(-1, 1.1, 0.2), start=0)
    figure = glmlib.interact(lambda b: Panel(UNIT, UNIT, title=f"At {b}"), b=slider)
    assert ">At 0.0<" in drawn(figure)
    assert ">Slope: 0<" in drawn(figure)


def test_missing_infinite_and_absent_points_are_left_out():
    def add(panel, value):
        panel.points([0.1, 0.2, 0.3, 0.4], [0.5, np.nan, -np.inf, 0.5])
        panel.points([0.5] * value, [0.5] * value)

    figure = one_panel(add)
    assert sum(map(len, markers(drawn(figure, 0)))) == 2
    assert sum(map(len, markers(drawn(figure, 1)))) == 3


def test_each_row_is_a_line_of_its_own():
    figure = one_panel(lambda panel, _: panel.line([0, 0.5, 1], np.eye(3)[:2]))
    (path,) = lines(drawn(figure))
    assert (path.count("M"), path.count("L")) == (2, 4)


def test_series_differ_in_more_than_colour():
    def add(panel, _):
        for look in range(4):
            panel.line([0, 1], [0, look / 4], look=look)

    svg = drawn(one_panel(add))
    dashes = re.findall(r'mark-line role-mark.*?stroke-dasharray="(.*?)"', svg)
    assert len(set(dashes)) == 4


@pytest.mark.parametrize("log", ["", "y"])
def test_rounding_error_does_not_reach_the_notebook(log):
    heights = np.array([0.0625, 0.12345, 0.5, 1e-12 if log else 0])

    def spec(error):
        def add(panel, _):
            panel.line(range(4), heights + error)

        return one_panel(add, y=("Height", 0.001, 1.001), log=log).spec

    assert spec(2e-16) == spec(-2e-16)


def test_what_does_not_move_is_stored_once():
    x, y = np.random.default_rng(1).random((2, 500))

    def size(count):
        def draw(value):
            panel = Panel(UNIT, UNIT)
            panel.points(x, y)
            return panel

        return len(str(glmlib.interact(draw, value=Slider("Value", range(count))).spec))

    assert size(20) < 1.2 * size(2)


def test_a_notebook_gets_the_figure_and_a_still():
    figure = one_panel(lambda panel, _: panel.bars([0.5], [1], width=0.5))
    data, metadata = figure._repr_mimebundle_()
    nbformat.v4.new_output("display_data", data, metadata=metadata)  # validates
    still = Image.open(BytesIO(b64decode(data["image/png"]))).convert("RGB")
    red, _, blue = still.getpixel((still.width // 2, still.height // 2))
    assert blue > red + 40
    assert data[MIME_TYPE] == figure.spec


TWO = Slider("Value", [1, 2])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Slider("A", [1]), "two or more numbers"),
        (lambda: Slider("A", ["low", "high"]), "two or more numbers"),
        (lambda: Slider("A", [1, np.nan]), "missing or infinite"),
        (lambda: Slider("A", [1, 2], start=3), "no value 3"),
        (lambda: Panel((0, 1), UNIT), "Give x as a label"),
        (lambda: Panel(UNIT, (0, 1, "Height")), "Give y as a label"),
        (lambda: Panel(UNIT, ("Flat", 1, 1)), "two different"),
        (lambda: Panel(UNIT, UNIT, log="y"), "above zero"),
        (lambda: Panel(UNIT, UNIT).line([1, 2], [1, 2, 3]), "lengths for line differ"),
        (lambda: Panel(UNIT, UNIT).points(1, 1, look="red"), "not 'red'"),
        (lambda: glmlib.interact(print), "glmlib.Slider"),
        (lambda: glmlib.interact(print, a=[1, 2]), "glmlib.Slider"),
        (lambda: glmlib.interact(lambda a: None, a=TWO), "no glmlib.Panel"),
        (lambda: glmlib.interact(lambda a: Panel(UNIT, ("Y", 0, a)), a=TWO), "differ"),
        (lambda: glmlib.interact(print, a=Slider("A", range(5000))), "5,000 comb"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_the_book_has_its_figures_and_says_what_to_try_with_each():
    count = 0
    for path in CHAPTERS:
        cells = nbformat.read(path, as_version=4).cells
        for place, cell in enumerate(cells):
            if any(MIME_TYPE in o.get("data", {}) for o in cell.get("outputs", [])):
                count += 1
                caption, advice = cells[place + 1].source.split("\n\n")[:2]
                assert caption.startswith("**Figure "), path.name
                assert advice.startswith("**Try it.**"), path.name
                assert "nbval-ignore-output" not in cell.metadata.tags, path.name
    assert count >= 13
