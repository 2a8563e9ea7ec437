"""The page, in headless Chromium."""

import gzip
import json
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support.commands import DATA

import fairseq_amr

from .serving import WANT, Reciter, serving

pytestmark = pytest.mark.xdist_group("web")
expect.set_options(timeout=20_000)

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
TWO = "# ::id a\n# ::snt A café.\n(c / café)\n\n# ::id b\n(d / dog\n  :mod (o / old))\n"


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        stop = pytest.fail if os.environ.get("AMR_REQUIRE_BROWSER") else pytest.skip
        stop(f"the page's tests need one of {', '.join(names)} on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@pytest.fixture(scope="module")
def models():
    cache = fairseq_amr.load(DATA / "stored/0.1.0-cache/model")
    return {"reciter": Reciter(), "forgetful": Reciter(omits=("boy",)), "cache": cache}


@pytest.fixture(scope="module")
def loaded(browser, models):
    """One tab for all tests, since opening one costs more than a test does."""
    with serving(models) as url, browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "status of" in line.text or faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        page.goto(url)
        expect(page.locator(".sentence")).to_have_count(3)
        yield page, faults


@pytest.fixture
def page(loaded):
    page, faults = loaded
    page.set_viewport_size({"width": 1200, "height": 760})
    page.get_by_role("checkbox", name="cache").uncheck()
    page.mouse.move(0, 0)
    enter(page, WANT)
    yield page
    found, faults[:] = faults[:], []
    assert not found


def enter(page, text):
    page.fill("#text", text)
    with page.expect_response("**/_page/read"):
        page.press("#text", "Control+Enter")
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def card(page, name="reciter"):
    return page.get_by_role("article", name=name)


def sentence(page, name="reciter"):
    return card(page, name).locator(".sentence")


def nodes(page, state=""):
    return page.locator(f".node{state} > text")


def open_file(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content})


def test_the_graph_is_drawn_with_its_reentrancies(page):
    expect(nodes(page)).to_have_text(["want-01", "boy", "go-02"])
    expect(page.locator("path.edge")).to_have_count(3)
    expect(page.locator(".role.reentrancy")).to_have_text([":ARG0"])
    enter(page, "(a / and :op1 (b / one :mod b) :op2 (c / two :ARG0 a) :op3 (d / three) :op3 d)")
    expect(page.locator("path.reentrancy")).to_have_count(3)


def test_siblings_read_from_left_to_right(page):
    enter(page, '(n / name :op1 "Ada" :op2 "B" :op3 "Okafor")')
    expect(nodes(page)).to_have_count(4)
    places = [node.bounding_box()["x"] for node in nodes(page).all()[1:]]
    assert places == sorted(places)


def test_typing_is_enough_and_an_error_is_marked_at_its_line(page):
    page.fill("#text", "(s / sing-01\n  :time\n  :ARG0 (b / bird))")
    expect(page.locator(".line.error .number")).to_have_text("2")
    expect(page.locator("#problems")).to_have_text("Line 2 role ':time' has no value")
    expect(page.locator(".sentence")).to_have_count(0)
    page.get_by_role("button", name="Line 2").click()
    page.keyboard.press("End")
    page.keyboard.type(" (n / now)")
    expect(sentence(page)).to_have_text("sing now bird")
    expect(page.locator(".line.error")).to_have_count(0)


def test_a_word_lights_its_node_and_a_node_its_words(page):
    enter(page, '(s / see-01 :ARG0 (p / person :name (n / name :op1 "𝒜da😀")) :ARG1 (c / cat))')
    sentence(page).get_by_text("cat", exact=True).hover()
    expect(nodes(page, ".lit")).to_have_text(["cat"])
    nodes(page).first.hover()
    expect(page.locator(".word.lit")).to_have_text(["see", "see"])


def test_unsaid_nodes_are_labelled_for_the_model_pointed_at(page):
    left, right = (card(page, name).bounding_box() for name in ("reciter", "forgetful"))
    assert left["y"] == right["y"] and left["x"] < right["x"]
    card(page, "forgetful").hover()
    expect(nodes(page, ".unsaid")).to_have_text(["boy"])
    expect(page.locator(".badge:visible")).to_have_text(["unsaid"])
    expect(card(page, "forgetful").locator(".chip")).to_have_text(["boy"])
    card(page).hover()
    expect(page.locator(".badge:visible")).to_have_count(0)


def test_the_keyboard_reaches_words_and_the_nbest_list(page):
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator(".word:focus").count():
            break
    expect(nodes(page, ".lit")).to_have_text(["want-01"])
    page.keyboard.press("ArrowRight")
    expect(nodes(page, ".lit")).to_have_text(["boy"])
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(sentence(page)).to_have_text("boy go")
    expect(nodes(page, ".unsaid")).to_have_text(["want-01"])


def test_the_cache_models_actions_are_replayed(page, models):
    # The model never sees the :wiki node, so its own numbers differ from the page's.
    graph = '(s / sing-01 :ARG0 (p / person :wiki - :name (n / name :op1 "Kajo")) :time (d / day))'
    labels = ["sing-01", "person", "-", "name", "Kajo", "day"]
    run = models["cache"].generate_scored([graph], nbest=3)[0][0].derivation
    enter(page, graph)
    page.get_by_role("checkbox", name="cache").check()
    page.locator("summary").click()
    expect(nodes(page, ".waiting")).to_have_text([label for label in labels if label != "-"])
    page.get_by_role("slider").focus()
    depth = 0
    for action in run["actions"]:
        page.keyboard.press("ArrowRight")
        depth += 1 if action["action"] == "push" else -1
        cache = ["$" if node is None else labels[node] for node in action["cache"]]
        assert page.locator("dd.cache .chip").all_text_contents() == cache
        assert page.locator("dd.stack .chip").count() == depth
        pushed = [labels[action["node"]]] if "node" in action else []
        assert nodes(page, ".pushed").all_text_contents() == pushed
    said = " ".join(each["phrase"] for each in run["phrases"] if each["phrase"])
    expect(page.locator("dd.said")).to_have_text(said)
    expect(nodes(page, ".waiting")).to_have_count(0)


def test_markup_is_shown_as_text(page):
    markup = "<img src=x><b>&amp;"
    enter(page, f'(a / a)\n\n# ::id {markup}\n# ::snt {markup}\n(s / say :ARG1 "{markup}")')
    for part in ("#lines", "#entry", "#reference", "#canvas", ".sentence", ".nbest"):
        expect(page.locator(part).first).to_contain_text(markup)
    enter(page, "<img src=x>")
    expect(page.locator("#problems")).to_contain_text("<img")
    assert page.locator("main img").count() == 0


@pytest.mark.parametrize(
    "content",
    [
        TWO.replace("\n", "\r\n").encode("utf-8-sig"),
        TWO.encode("utf-16"),
        TWO.encode("cp1252"),
        gzip.compress(TWO.encode()),
        json.dumps([{"amr": each} for each in TWO.split("\n\n")]).encode(),
    ],
    ids=["windows", "utf-16", "cp1252", "gzip", "json"],
)
def test_a_file_of_several_graphs_opens(page, content):
    open_file(page, "graphs", content)
    expect(sentence(page)).to_have_text("café")
    expect(page.locator("#reference")).to_contain_text("A café.")
    page.get_by_role("button", name="Next graph").click()
    expect(sentence(page)).to_have_text("dog old")
    expect(page.locator("#entry option:checked")).to_have_text("2 of 2: b")


def test_a_long_file_is_cut_between_graphs_and_a_binary_one_refused(page):
    open_file(page, "long.amr", f"# {'é' * 10_000}\n(c / cat)\n\n".encode() * 50)
    expect(page.locator("#notice")).to_contain_text("This is the start of long.amr")
    expect(page.locator("#entry option")).to_have_count(39)
    expect(page.locator("#problems li")).to_have_count(0)
    open_file(page, "model.pt", b"PK\3\4\0\0")
    expect(page.locator("#notice")).to_have_text("model.pt cannot be read: it is not a text file")


def test_a_models_failure_is_shown_in_its_card(page):
    enter(page, "(r / refuse)")
    expect(card(page).get_by_role("alert")).to_have_text("this model takes no such graph")


def test_on_a_narrow_screen_the_graph_stays_in_view_of_the_words(page):
    page.set_viewport_size({"width": 320, "height": 600})
    enter(page, f"(s / see-01 :ARG0 (c / cat) :ARG1 (l / {'long' * 40}))")
    sentence(page, "forgetful").get_by_text("cat", exact=True).focus()
    expect(nodes(page, ".lit")).to_be_in_viewport()
    expect(page.locator(".word:focus")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_colours_follow_the_systems_scheme(page):
    for scheme, is_dark in (("dark", True), ("light", False)):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (max(map(int, re.findall("[0-9]+", colour))) < 64) == is_dark
