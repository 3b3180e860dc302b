"""Makes docs/images from the built-in lessons: `python -m tests.browser.readme_pictures`."""

import io

from PIL import Image

from refimpl.report.examples import example_lessons
from refimpl.report.lesson import lesson_page
from tests.browser.chromium import PROJECTOR, chromium
from tests.support import ROOT


def main():
    folder = ROOT / "docs" / "images"
    folder.mkdir(exist_ok=True)
    with chromium() as browser:
        tab = browser.new_page(viewport=PROJECTOR)
        for lesson in example_lessons():
            tab.set_content(lesson_page("", lesson))
            picture = Image.open(io.BytesIO(tab.locator("header").screenshot()))
            picture.save(folder / f"{lesson.name.lower()}.png", optimize=True)


if __name__ == "__main__":
    main()
