"""Every page in a real browser, at the widths of a projector and a phone."""

import sys

import pytest
from playwright.sync_api import expect

from refimpl import bottle
from refimpl.experiments import signature as signature_experiment
from refimpl.report.reproduction import reproduction_page
from tests.browser.chromium import PHONE, PROJECTOR, chromium
from tests.pages import LABEL, LARGEST_PAGE, bottle_example, small_bottle_results, write_inputs
from tests.support import run

LESSONS = ("built-in", "photograph", "path", "frames")
PAGES = (*LESSONS, "reproduce", "conforms", "fails")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_inputs(tmp_path_factory.mktemp("pages"))
    bottles, signatures = folder / "bottles.npz", folder / "signatures.npz"
    for name, inputs in {
        "built-in": [],
        "photograph": [bottles, folder / "photograph.png"],
        "path": [signatures, folder / "path.csv"],
        "frames": [signatures, folder / "frames"],
    }.items():
        assert run("explain", *inputs, "-o", folder / f"{name}.html").status == 0
    report = reproduction_page(small_bottle_results(), signature_experiment.reproduce())
    (folder / "reproduce.html").write_text(report, encoding="utf-8")
    for name, status, port in (
        ("conforms", 0, ["-m", "refimpl", "answer"]),
        ("fails", 1, ["-X", "utf8", "-c", f"raise SystemExit({LABEL!a})"]),
    ):
        options = ["--stages", "gray", "--report", folder / f"{name}.html"]
        assert run("conform", *options, "--", sys.executable, *port).status == status
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, folder):
    """Opens a page. The test then fails on any console message, or request for another file."""
    tab, complaints, requests, opened = browser.new_page(), [], [], []
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("pageerror", complaints.append)
    tab.on("request", lambda request: requests.append(request.url))

    def visit(name, screen=PROJECTOR):
        opened.append((folder / f"{name}.html").as_uri())
        tab.set_viewport_size(screen)
        tab.goto(opened[-1])
        return tab

    yield visit
    tab.close()
    assert complaints == []
    assert [url for url in requests if not url.startswith("data:")] == opened


def stage(tab, title):
    return tab.locator("section", has=tab.get_by_role("heading", name=title))


def press(slider, *keys):
    for key in keys:
        slider.press(key)


@pytest.mark.parametrize("screen", [PROJECTOR, PHONE], ids=["projector", "phone"])
@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_small_and_fits_the_screen_even_unfolded(visit, folder, name, screen):
    assert (folder / f"{name}.html").stat().st_size < LARGEST_PAGE
    tab = visit(name, screen)
    tab.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert tab.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    for viewer in tab.locator(".viewer").all():
        assert viewer.bounding_box()["height"] <= screen["height"]


@pytest.mark.parametrize("name", ["photograph", "path", "frames", "fails"])
def test_a_label_shows_as_its_text(visit, name):
    assert LABEL in visit(name).locator("main").inner_text()


@pytest.mark.parametrize("name", LESSONS)
def test_tab_reaches_every_slider_and_an_arrow_key_changes_what_it_shows(visit, name):
    tab = visit(name)
    moved = 0
    for _ in range(tab.locator("a, summary, input, [tabindex]").count()):
        tab.keyboard.press("Tab")
        if tab.evaluate("document.activeElement.matches('.viewer input')"):
            viewer = tab.locator(".viewer:focus-within")
            before = viewer.inner_text()
            tab.keyboard.press("ArrowRight")
            assert viewer.inner_text() != before
            moved += 1
        elif tab.evaluate("document.activeElement === document.body"):
            break
    assert moved == tab.locator(".viewer input").count() > 0


def test_the_tracer_follows_the_contour(visit):
    points = bottle.extract(bottle_example()[1]).contour
    tracer = stage(visit("photograph"), "Contour")
    for keys, n in ((["ArrowRight"] * 2, 2), (["End"], len(points) - 1), (["Home"], 0)):
        press(tracer.get_by_label("Step", exact=True), *keys)
        x, y = points[n]
        expect(tracer.locator("output")).to_contain_text(f"{n + 1} of {len(points)}, at ({x}, {y})")
        expect(tracer.locator("g.good")).to_have_count(1)


def test_keys_and_the_pointer_choose_the_same_decimated_pixel(visit):
    small = bottle.extract(bottle_example()[1]).decimated[0]
    viewer = stage(visit("photograph"), "Decimation").locator(".viewer").first
    press(viewer.get_by_label("Row"), "Home", "ArrowRight", "ArrowRight")
    press(viewer.get_by_label("Column"), "End")
    expect(viewer).to_contain_text(f"pixel (9, 2) = their sum = {small[2, 9]:.4g};")

    surface = viewer.locator(".surface")
    side = surface.bounding_box()["width"]
    surface.hover(position={"x": 0.35 * side, "y": 0.75 * side})
    expect(viewer).to_contain_text(f"pixel (3, 7) = their sum = {small[7, 3]:.4g};")


def test_the_tiny_network_shows_one_step_at_a_time(visit):
    learning = stage(visit("path"), "Backpropagation")
    press(learning.get_by_label("Step", exact=True), "End", "ArrowLeft")
    expect(learning.locator("h3:visible")).to_have_text(
        ["Update 3, step 5: the changes, with momentum"]
    )


def test_the_space_bar_turns_a_path_the_other_way_up(visit):
    tab = visit("path")
    start = stage(tab, "Resampling").locator(".large").first
    depth = "dot => dot.getBoundingClientRect().y - dot.closest('svg').getBoundingClientRect().y"
    before, height = start.evaluate(depth), start.evaluate("dot => dot.closest('svg').clientHeight")
    tab.get_by_label("y pointing up").press("Space")
    assert start.evaluate(depth) == pytest.approx(height - before, abs=2)


def test_a_clause_unfolds_by_keyboard(visit):
    clause = visit("path").locator("details", has_text="SIGN-3")
    expect(clause.get_by_text("spec/19-signature.md")).to_be_hidden()
    clause.locator("summary").press("Enter")
    expect(clause.get_by_text("spec/19-signature.md")).to_be_visible()
