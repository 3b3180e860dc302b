"""Headless Chromium: the one that the variable CHROMIUM names, or else the one on the PATH."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 740}


@contextmanager
def chromium():
    path = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    if not path:
        raise RuntimeError("install Chromium, or set CHROMIUM to the path of its program")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", "--disable-quic"]
        )
