"""The cards: asking for sentences, checking them, and taking them away."""

import pytest
from playwright.sync_api import expect

import fairseq_amr

from .. import serving
from ..serving import WANT
from .doubles import parse_two_words
from .using import button, card, enter, held, nodes, sentence, settings, settle, text_of

pytestmark = pytest.mark.xdist_group("web")

SUE = "(c / cat :ARG0-of (s / sue-02 :ARG1 (d / dog) :beneficiary c))"


def check(page, name, model="reciter"):
    return card(page, model).locator(".verdict li", has_text=name)


def test_the_chosen_sentence_is_copied(page):
    card(page).locator(".nbest button").nth(1).click()
    button(card(page), "Copy").click()
    expect(button(card(page), "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "boy go"


def test_while_a_model_works_its_card_says_so_and_nothing_else(page, models):
    expect(check(page, "Words")).to_contain_text("nothing unsaid or added")
    with held(models["reciter"]):
        page.keyboard.press("Control+a")
        page.keyboard.insert_text("(c / cat)")
        expect(nodes(page)).to_have_text(["cat"])
        assert card(page).inner_text().split() == ["reciter", "Generating…"]
    expect(sentence(page)).to_have_text("cat")


def test_a_models_failure_is_shown_in_its_card(page):
    enter(page, "(r / refuse)")
    expect(card(page).get_by_role("alert")).to_have_text("this model takes no such graph")


def test_tense_and_paraphrases_reach_the_model(page, models):
    def asked():
        settle(page)
        _, options = models["reciter"].calls[-1]
        return [options[name] for name in ("tense", "paraphrases", "seed")]

    page.get_by_label("Tense").select_option("future")
    page.get_by_label("Paraphrases", exact=True).fill("4")
    page.keyboard.press("Tab")
    assert asked() == ["future", 4, 0]
    expect(card(page).get_by_role("list", name="Paraphrases").locator("li")).to_have_count(3)
    expect(card(page)).to_contain_text("The search found 3 of 4 paraphrases.")
    button(page, "Others").click()
    assert asked() == ["future", 4, 1]


def test_a_card_says_why_no_paraphrase_passed(page):
    result = {"nbest": [], "warnings": ["no wording passed the check"]}
    page.route("**/generate", lambda route: route.fulfill(json={"results": [result]}))
    page.get_by_label("Paraphrases", exact=True).fill("2")
    page.keyboard.press("Tab")
    expect(card(page).get_by_role("alert")).to_have_text("no wording passed the check")


def test_a_wrong_setting_is_shown_though_its_menu_was_closed(page):
    with settings(page) as menu:
        menu.get_by_label("N-best").fill("0")
    button(page, "Generate").click()
    expect(page.get_by_label("N-best", exact=True)).to_be_focused()


def test_relations_are_checked_on_request_and_the_doubted_edge_is_marked(page, checker):
    enter(page, SUE)
    expect(check(page, "Relations")).to_contain_text("not checked")
    assert not checker.sentences
    button(card(page), "Check relations").press("Enter")
    expect(check(page, "Relations")).to_contain_text(checker.MESSAGE)
    assert checker.sentences == ["cat sue dog"]
    expect(page.locator(".role.doubted")).to_have_text([":ARG0-of"])  # and not :beneficiary
    expect(page.locator(".edge.doubted")).to_have_count(1)
    page.keyboard.press("Tab")
    expect(nodes(page, ".lit")).to_have_text(["cat", "sue-02"])
    card(page, "forgetful").hover()
    expect(page.locator(".edge.doubted")).to_have_count(0)


def test_a_report_that_has_the_relations_needs_no_request(page, checker, monkeypatch):
    monkeypatch.setattr(serving, "report_on", checker.report_on)
    enter(page, SUE)
    card(page).hover()
    expect(page.locator(".role.doubted")).to_have_text([":ARG0-of"])
    expect(button(card(page), "Check relations")).to_have_count(0)
    assert not checker.sentences


def test_a_setting_checks_every_sentence_and_the_reference(page, checker):
    enter(page, f"# ::snt The boy wants.\n{WANT}")
    expect(check(page, "Words", "Reference")).to_contain_text("not checked")
    with settings(page) as menu:
        menu.get_by_label("Always check relations").check()
    expect(check(page, "Relations")).to_contain_text("none doubted")
    expect(check(page, "Words", "Reference").locator(".chip")).to_have_text(["go"])


def test_a_check_that_cannot_run_says_why_and_passes_nothing(page):
    refusal = {"error": {"cause": "the parser is not downloaded"}}
    page.route("**/verify", lambda route: route.fulfill(status=501, json=refusal))
    button(card(page), "Check relations").click()
    expect(card(page).get_by_role("alert")).to_have_text("the parser is not downloaded")
    expect(check(page, "Relations")).to_contain_text("not checked")


def test_english_is_parsed_into_the_editor_and_that_can_be_undone(page, monkeypatch):
    monkeypatch.setattr(fairseq_amr, "parse", parse_two_words)
    page.get_by_label("English to parse").fill("Cats sleep. Dogs bark.")
    page.keyboard.press("Enter")
    expect(nodes(page)).to_have_text(["sleep", "cats"])
    expect(sentence(page, "Reference")).to_have_text("Cats sleep.")
    expect(page.locator("#entry option")).to_have_count(2)
    page.locator("#notice").get_by_role("button", name="Undo").click()
    assert text_of(page) == WANT
