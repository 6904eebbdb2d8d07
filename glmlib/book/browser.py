"""Find the Chromium, Chrome or Edge that is installed, and start it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

COMMANDS = ("chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge")
# macOS and Windows do not put browsers on the PATH.
MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)


def find_browser() -> str:
    """Give the path of a browser, or raise a ValueError that says how to get one."""
    if chosen := os.environ.get("GLMLIB_BROWSER"):
        if path := shutil.which(chosen):
            return path
        raise ValueError(f"GLMLIB_BROWSER is {chosen}, which is not a program.")
    mac = (Path(f"/Applications/{app}.app/Contents/MacOS/{app}") for app in MAC_APPS)
    roots = filter(None, map(os.environ.get, WINDOWS_ROOTS))
    windows = (Path(root, program) for root in roots for program in WINDOWS_PROGRAMS)
    for candidate in (*COMMANDS, *mac, *windows):
        if path := shutil.which(str(candidate)):
            return path
    raise ValueError(
        "Found no Chromium, Chrome or Edge. Install one, or set the environment "
        "variable GLMLIB_BROWSER to the path of its program."
    )


@contextmanager
def open_browser() -> Iterator[Browser]:
    """Run the browser without a window, for the length of a ``with`` block."""
    executable = find_browser()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)
