"""The page builder, the drawing code and the page of `reproduce`."""

import base64
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from refimpl.experiments.results import Section
from refimpl.report import drawing
from refimpl.report.page import Varying, page, table, tag
from refimpl.report.reproduction import reproduction_page
from tests.pages import LABEL, LARGEST_PAGE, Reading, small_bottle_results


@pytest.fixture(scope="module")
def results():
    return small_bottle_results()


def stored_pixels(attributes):
    return np.array(Image.open(io.BytesIO(base64.b64decode(attributes["href"].partition(",")[2]))))


@given(st.text(st.sampled_from([*LABEL, *"</p>'; amp#x"])))
def test_text_stays_text_in_elements_and_attributes(text):
    assert Reading(tag("p", [text, None], title=text).markup).elements == [
        ("p", {"title": text}, text)
    ]


def test_a_title_and_a_table_hold_a_label_as_text():
    read = Reading(page(LABEL, table([LABEL], [[LABEL]])))
    assert [read.texts(name) for name in ("title", "h1", "th", "td")] == [[LABEL]] * 4


def test_a_file_name_that_is_not_utf_8_can_be_written():
    assert b"<title>caf?</title>" in page("caf\udce9").encode()


def test_a_varying_value_starts_at_its_first():
    markup = tag("text", Varying("ab"), x=Varying([1, 2])).markup
    assert markup == '<text x="1" data-each-x="1|2" data-each-text="a|b">a</text>'


def test_a_mask_is_stored_exactly():
    mask = np.random.default_rng(0).random((200, 300)) > 0.5
    [(_, attributes, _)] = Reading(drawing.raster(mask).markup).elements
    assert np.array_equal(stored_pixels(attributes), mask)


def test_axes_put_their_ends_at_the_corners():
    corners = [[drawing.LEFT, drawing.BOTTOM], [drawing.RIGHT, drawing.TOP]]
    assert drawing.Axes((2, 4), (-1, 1)).place([2, 4], [-1, 1]).tolist() == corners
    assert drawing.Axes((2, 4), (-1, 2), log=True).place([2, 4], [0, 100]).tolist() == corners


def test_ticks_are_round_numbers():
    chart = drawing.Axes((-3, 27), (-2.2, 0.5), log=True).chart("x", "y")
    ticks = ["0", "5", "10", "15", "20", "25", "10⁻²", "10⁻¹", "10⁰"]
    assert Reading(chart.markup).texts("text") == ["x", "y", *ticks]


def test_the_report_holds_every_table_of_the_run(results):
    markup = reproduction_page(results, None)
    read = Reading(markup)
    assert len(markup.encode()) < LARGEST_PAGE
    assert read.texts("td") == [cell for each in results.sections for r in each.rows for cell in r]
    assert "In-air signatures" not in read.texts("h2")
    assert "must match its paper does" in read.texts("p")[0]


def test_the_confusion_map_marks_each_mistake_in_orange(results):
    first, second, *_ = labels = results.brands.model.labels
    wrong = replace(
        results.brands, truths=(*labels, first), angles=(0.0,) * 5, answers=((*labels, second),) * 4
    )
    elements = Reading(reproduction_page(replace(results, brands=wrong), None)).elements
    pixels = stored_pixels(
        next(a for name, a, _ in elements if (name, a.get("width")) == ("image", "4"))
    )
    assert np.argwhere(pixels[..., 0] > pixels[..., 2]).tolist() == [[0, 1]]


def test_the_report_names_a_figure_that_differs_from_the_paper(results):
    differing = replace(results, sections=(Section("Counts", ("a",), (("1",),), holds=False),))
    assert "Does not match the paper: Counts." in Reading(reproduction_page(differing, None)).texts(
        "p"
    )
