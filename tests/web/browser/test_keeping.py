"""The user's work is not lost."""

import pytest
from playwright.sync_api import expect

from ..serving import WANT
from .using import (
    button,
    card,
    editor,
    enter,
    open_example,
    open_file,
    sentence,
    settings,
    text_of,
)

pytestmark = pytest.mark.xdist_group("web")


def test_a_reload_keeps_text_place_options_and_undo(page):
    text = "".join(f"(c / cat :quant {number})\n\n" for number in range(1, 61))
    open_file(page, "cats.amr", text.encode())
    page.get_by_label("Graph to show").select_option("40 of 60: cat")
    page.get_by_label("Tense").select_option("past")
    page.get_by_role("checkbox", name="forgetful").uncheck()
    page.get_by_label("English to parse").fill("Half a thought")
    with settings(page) as menu:
        menu.get_by_label("N-best").fill("2")

    page.reload()
    expect(sentence(page)).to_have_text("cat 40")
    assert text_of(page) == text
    expect(page.locator(".cm-line", has_text=":quant 40)")).to_be_in_viewport()
    expect(page.get_by_label("Tense")).to_have_value("past")
    expect(page.get_by_label("N-best", exact=True)).to_have_value("2")
    expect(page.get_by_label("English to parse")).to_have_value("Half a thought")
    expect(card(page, "forgetful")).to_have_count(0)
    button(page, "Undo").click()
    assert text_of(page) == WANT


def test_the_openapi_link_leaves_the_text_alone(page):
    enter(page, "(m / mine)")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="OpenAPI").click()
    assert opened.value.url.endswith("/openapi.json")
    opened.value.close()
    assert text_of(page) == "(m / mine)"


def test_leaving_and_coming_back_keeps_the_text(page):
    enter(page, "(m / mine)")
    page.goto(f"{page.url}health")
    page.evaluate("sessionStorage.clear()")  # as in a new tab
    page.go_back()
    expect(sentence(page)).to_have_text("mine")


def test_looking_through_the_examples_replaces_nothing(page):
    button(page, "Examples").press("Enter")
    for key in ("Tab", "ArrowDown", "Tab"):
        page.keyboard.press(key)
    expect(button(page, "A name and a negation")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button(page, "Examples")).to_be_focused()
    assert text_of(page) == WANT


def test_each_replacement_is_one_step_to_undo(page):
    open_example(page, "A name and a negation")
    example = text_of(page)
    open_file(page, "cat.amr", b"(c / cat)")
    expect(sentence(page)).to_have_text("cat")
    page.locator("#notice").get_by_role("button", name="Undo").click()
    assert text_of(page) == example != WANT
    editor(page).press("Control+z")
    expect(sentence(page)).to_have_text("want boy go")
    button(page, "Redo").click()
    assert text_of(page) == example


@pytest.mark.parametrize(
    ("content", "message"),
    [(b" \n", "is empty"), (b"PK\3\4\0\0", "cannot be read: it is not a text file")],
)
def test_a_file_without_text_replaces_nothing(page, content, message):
    open_file(page, "chosen", content)
    expect(page.locator("#notice")).to_contain_text(f"chosen {message}")
    assert text_of(page) == WANT


def test_the_page_recovers_when_its_first_request_fails(page):
    page.route("**/health", lambda route: route.abort())
    page.reload()
    expect(page.locator("#offline")).to_be_visible()
    assert text_of(page) == WANT
    page.unroute("**/health")
    expect(sentence(page)).to_have_text("want boy go")
    expect(page.locator("#offline")).to_be_hidden()


def test_an_edit_is_answered_when_the_server_comes_back(page):
    page.route("**/_page/read", lambda route: route.abort(), times=1)
    enter(page, "(c / cat)")
    expect(sentence(page)).to_have_text("cat")
