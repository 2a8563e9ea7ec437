"""The editor, and the choice of a graph among several."""

import hashlib
import json

import pytest
from playwright.sync_api import expect
from support.commands import ROOT

from .using import TWO, button, editor, enter, paste, sentence, settle, text_of

pytestmark = pytest.mark.xdist_group("web")

ANIMALS = ["(c / cat)", "(d / dog)", "(e / eel)"]


def test_the_editors_bundle_is_as_it_was_built_and_has_its_licences():
    folder = ROOT / "fairseq_amr/web/static/vendor/codemirror"
    checksum = hashlib.sha256((folder / "codemirror.js").read_bytes()).hexdigest()
    assert checksum in (folder / "README.txt").read_text()
    licences = (folder / "LICENSES.txt").read_text()
    assert all(package in licences for package in (folder / "packages.txt").read_text().split())


def test_typing_is_enough_and_an_error_is_marked_at_its_line(page):
    paste(page, "(s / sing-01\n  :time\n  :ARG0 (b / bird))")
    expect(page.locator(".cm-gutterElement.error")).to_have_text("2")
    expect(page.locator("#problems")).to_have_text("Line 2 role ':time' has no value")
    expect(page.locator(".sentence")).to_have_count(0)
    button(page, "Line 2").click()
    page.keyboard.press("End")
    page.keyboard.insert_text(" (n / now)")
    expect(sentence(page)).to_have_text("sing now bird")
    expect(page.locator(".cm-line.error")).to_have_count(0)


def test_brackets_are_matched_but_for_those_in_strings(page):
    enter(page, '(n / name\n:op1 ":-("\n:op2 (b / b))')
    for number, count in enumerate([1, 0, 1]):
        line = page.locator(".cm-line").nth(number)
        expect(line.locator(".cm-matchingBracket")).to_have_count(count)
    page.keyboard.type(")")
    expect(page.locator(".cm-nonmatchingBracket")).to_have_text(")")


def test_a_new_line_is_indented_under_its_open_bracket(page):
    paste(page, "(a / and")
    for line in (":op1 (b / boy", ":mod (o / old))", ":op2 (c / cat))"):
        page.keyboard.press("Enter")
        page.keyboard.insert_text(line)
    assert [len(line) - len(line.lstrip()) for line in text_of(page).split("\n")] == [0, 3, 6, 3]


def test_a_long_line_wraps(page):
    enter(page, f"(a / and {' '.join(f':op{n} (x{n} / cat)' for n in range(1, 9))})")
    assert page.locator(".cm-line").bounding_box()["height"] > 50
    assert page.locator(".cm-scroller").evaluate("(box) => box.scrollWidth <= box.clientWidth")


@pytest.mark.parametrize(
    "text",
    [" ".join(ANIMALS), json.dumps([{"amr": graph} for graph in ANIMALS])],
    ids=["penman", "json"],
)
def test_generate_stays_with_a_graph_that_shares_its_line(page, text):
    enter(page, text)
    expect(sentence(page)).to_have_text("eel")  # where the caret is
    button(page, "Previous graph").click()
    button(page, "Generate").click()
    settle(page)
    assert sentence(page).text_content() == "dog"
    editor(page).press("Control+Home")
    expect(sentence(page)).to_have_text("cat")


def test_the_caret_chooses_the_graph_and_the_list_moves_the_caret(page):
    enter(page, TWO)
    expect(page.locator(".cm-gutterElement.shown").first).to_have_text("5")
    page.get_by_label("Graph to show").select_option("1 of 2: a")
    expect(sentence(page)).to_have_text("café")
    editor(page).focus()
    page.keyboard.insert_text("# here\n")
    assert text_of(page) == f"# here\n{TWO}"


def test_markup_is_shown_as_text(page):
    markup = "<img src=x><b>&amp;"
    enter(page, f'(a / a)\n\n# ::id {markup}\n# ::snt {markup}\n(s / say :ARG1 "{markup}")')
    for part in (".cm-content", "#entry", ".reference", "#canvas", ".sentence", ".nbest"):
        expect(page.locator(part).first).to_contain_text(markup)
    enter(page, "<img src=x>")
    expect(page.locator("#problems")).to_contain_text("<img")
    assert page.locator("main img").count() == 0
