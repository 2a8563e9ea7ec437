"""What is in view on screens of several sizes."""

import re

import pytest
from playwright.sync_api import expect

from .using import NARROW, TWO, button, card, enter, nodes, sentence

pytestmark = pytest.mark.xdist_group("web")


def test_a_long_sentence_leaves_the_rest_of_its_card_in_view(page):
    cats = " ".join(f":op{n} (c{n} / caterpillar :mod (y{n} / yellow))" for n in range(1, 21))
    enter(page, f"(a / and {cats})")
    assert len(sentence(page).text_content()) > 350
    for part in ("button.copy", ".sentence", ".verdict", ".nbest li"):
        expect(card(page).locator(part).first).to_be_in_viewport(ratio=0.99)
    assert card(page).evaluate("(card) => card.scrollHeight <= card.clientHeight")


def test_a_phones_first_screen_has_a_sentence(page):
    page.set_viewport_size(NARROW)
    enter(page, TWO)
    page.evaluate("scrollTo(0, 0)")
    for part in (".sentence", ".verdict"):
        expect(card(page).locator(part)).to_be_in_viewport(ratio=0.99)


def test_on_a_narrow_screen_the_graph_comes_into_view_of_a_word(page):
    page.set_viewport_size({"width": 320, "height": 600})
    enter(page, f"(s / see-01 :ARG0 (c / cat) :ARG1 (l / {'long' * 40}))")
    word = sentence(page, "forgetful").get_by_text("cat", exact=True)
    word.focus()
    expect(nodes(page, ".lit")).to_be_in_viewport()
    assert 0 < word.bounding_box()["y"] < page.locator("#graph").bounding_box()["y"] - 20
    button(page, "Settings").click()
    expect(page.locator("#settings legend").first).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


@pytest.mark.parametrize(("width", "side"), [(1366, "width"), (900, "height"), (400, "height")])
def test_the_editor_is_resized_by_mouse_and_by_keyboard(page, width, side):
    page.set_viewport_size({"width": width, "height": 650})
    splitter = page.get_by_role("separator", name="Resize the editor")

    def size():
        return page.locator(".cm-editor").bounding_box()[side]

    before, box = size(), splitter.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y + 60)
    page.mouse.up()
    assert size() == pytest.approx(before + 60, abs=1)
    splitter.press("ArrowLeft" if side == "width" else "ArrowUp")
    assert size() == pytest.approx(before + 36, abs=1)
    splitter.dblclick()
    assert size() == before


def test_on_a_wide_screen_models_stand_side_by_side(page):
    page.set_viewport_size({"width": 2000, "height": 800})
    left, right = (card(page, name).bounding_box() for name in ("reciter", "forgetful"))
    assert left["y"] == right["y"] and left["x"] < right["x"]


def test_colours_follow_the_systems_scheme(page):
    for scheme, is_dark in (("dark", True), ("light", False)):
        page.emulate_media(color_scheme=scheme)
        for part in ("body", ".cm-gutters"):
            colour = page.locator(part).evaluate("(part) => getComputedStyle(part).backgroundColor")
            assert (max(map(int, re.findall("[0-9]+", colour))) < 64) == is_dark
