"""The drawing, and its ties to the words."""

import pytest
from playwright.sync_api import expect

from .using import card, enter, nodes, sentence

pytestmark = pytest.mark.xdist_group("web")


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


def test_a_word_lights_its_node_and_a_node_its_words(page):
    enter(page, '(s / see-01 :ARG0 (p / person :name (n / name :op1 "𝒜da😀")) :ARG1 (c / cat))')
    sentence(page).get_by_text("cat", exact=True).hover()
    expect(nodes(page, ".lit")).to_have_text(["cat"])
    nodes(page).first.hover()
    expect(page.locator(".word.lit")).to_have_text(["see", "see"])


def test_unsaid_nodes_are_labelled_for_the_model_pointed_at(page):
    card(page, "forgetful").hover()
    expect(nodes(page, ".unsaid")).to_have_text(["boy"])
    expect(page.locator(".badge:visible")).to_have_text(["unsaid"])
    expect(card(page, "forgetful").locator(".chip")).to_have_text(["boy"])
    card(page).hover()
    expect(page.locator(".badge:visible")).to_have_count(0)


def test_the_keyboard_reaches_words_and_the_nbest_list(page):
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator(".word:focus").count():
            break
    expect(nodes(page, ".lit")).to_have_text(["want-01"])
    page.keyboard.press("ArrowRight")
    expect(nodes(page, ".lit")).to_have_text(["boy"])
    for key in ("Tab", "Tab", "Tab", "Enter"):  # past Check and the first hypothesis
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
