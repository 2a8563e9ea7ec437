"""The page in headless Chromium, on a real server whose models are easy to foresee."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support.commands import DATA

import fairseq_amr

from ..serving import WANT, Reciter, serving
from .doubles import Checker
from .using import WIDE, enter

expect.set_options(timeout=20_000)

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
_EXPECTED_IN_THE_CONSOLE = "Failed to load resource"

# Puts the shared tab back as it was. A new one would cost more than a test does.
_RESET = """() => {
  const form = document.getElementById("options");
  document.getElementById("batch").close();
  document.getElementById("settings").togglePopover(false);
  document.querySelector("#notice [aria-label=Dismiss]")?.click();
  const state = () => String(new URLSearchParams(new FormData(form)));
  const before = state();
  form.reset();
  for (const box of form.elements.model) box.checked = box.value !== "cache";
  if (state() === before) return;
  for (const box of form.elements.model) box.dispatchEvent(new Event("change", { bubbles: true }));
}"""


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        stop = pytest.fail if os.environ.get("AMR_REQUIRE_BROWSER") else pytest.skip
        stop(f"the page's tests need one of {', '.join(names)} on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@pytest.fixture(scope="package")
def models():
    cache = fairseq_amr.load(DATA / "stored/0.1.0-cache/model")
    return {"reciter": Reciter(), "forgetful": Reciter(omits=("boy",)), "cache": cache}


@pytest.fixture(scope="package")
def loaded(browser, models):
    """The tab, and its faults: an exception, a breach of the policy, a request to another site."""
    with serving(models) as url, browser.new_context(reduced_motion="reduce") as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: _EXPECTED_IN_THE_CONSOLE in m.text or faults.append(m.text))
        page.on("request", lambda sent: url in sent.url or faults.append(sent.url))
        page.on("dialog", lambda question: question.accept())
        page.goto(url)
        expect(page.locator(".sentence")).to_have_count(3, timeout=120_000)  # they load tables
        yield page, faults


@pytest.fixture
def page(loaded):
    page, faults = loaded
    page.set_viewport_size(WIDE)
    page.mouse.move(0, 0)
    page.evaluate(_RESET)
    enter(page, WANT)
    yield page
    page.unroute_all(behavior="ignoreErrors")
    found, faults[:] = faults[:], []
    assert not found


@pytest.fixture
def checker(monkeypatch):
    checker = Checker()
    monkeypatch.setattr(fairseq_amr, "verify", checker.verify)
    return checker
