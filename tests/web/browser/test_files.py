"""Files come in, and their sentences go out."""

import csv
import gzip
import io
import json

import pytest
from playwright.sync_api import expect

from .using import (
    TWO,
    button,
    editor,
    enter,
    held,
    open_file,
    sentence,
    settings,
    settle,
    text_of,
)

pytestmark = pytest.mark.xdist_group("web")


def start_all(page, model="reciter"):
    button(page, "Generate all").click()
    page.get_by_role("dialog").get_by_label("Model").select_option(model)
    button(page, "Start").click()


def generate_all(page):
    start_all(page)
    expect(button(page, "Done")).to_be_visible()


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.suggested_filename, download.value.path().read_text("utf-8-sig")


def table(page):
    return list(csv.DictReader(io.StringIO(downloaded(page, "Download CSV")[1])))


def cats(count):
    return "".join(f"(c / cat :quant {number})\n\n" for number in range(count))


@pytest.mark.parametrize(
    "content",
    [
        TWO.replace("\n", "\r\n").encode("utf-8-sig"),
        TWO.encode("utf-16"),
        gzip.compress(TWO.encode()),
        json.dumps([{"amr": each} for each in TWO.split("\n\n")]).encode(),
    ],
    ids=["windows", "utf-16", "gzip", "json"],
)
def test_a_file_of_several_graphs_opens(page, content):
    open_file(page, "graphs", content)
    expect(sentence(page)).to_have_text("café")
    expect(sentence(page, "Reference")).to_have_text("A café.")
    button(page, "Next graph").click()
    expect(sentence(page)).to_have_text("dog old")
    expect(page.locator("#entry option:checked")).to_have_text("2 of 2: b")


def test_a_file_that_is_dropped_on_the_editor_replaces_its_text(page):
    transfer = page.evaluate_handle("new DataTransfer()")
    transfer.evaluate("(transfer) => transfer.items.add(new File(['(c / cat)'], 'cat.amr'))")
    editor(page).dispatch_event("drop", {"dataTransfer": transfer})
    expect(sentence(page)).to_have_text("cat")
    assert text_of(page) == "(c / cat)"


def test_a_warning_about_a_file_outlasts_typing(page):
    open_file(page, "old.amr", TWO.encode("cp1252"))
    expect(sentence(page)).to_have_text("café")
    editor(page).press("Enter")
    expect(page.locator("#notice:visible")).to_contain_text("read as Windows-1252")


def test_a_large_json_file_is_cut_between_graphs_and_generated_whole(page):
    records = [
        {"amr": f"(c / cat :quant {number})", "sent": "A cat. " * 1400, "shelf": f"s{number}"}
        for number in range(100)
    ]
    content = json.dumps(records).encode()
    assert len(content) > 900_000
    open_file(page, "large.json", content)
    expect(sentence(page)).to_have_text("cat 0")
    expect(page.locator("#problems li")).to_have_count(0)
    shown = page.locator("#entry option").count()
    assert 1 < shown < 100

    editor(page).press("Control+End")
    page.keyboard.press("Enter")
    settle(page)
    cut = page.locator("#excerpt:visible")
    expect(cut).to_contain_text(f"the first {shown} of the 100 graphs of large.json")
    generate_all(page)
    found = [(row["shelf"], row["generated"]) for row in table(page)]
    assert found == [(f"s{number}", f"cat {number}") for number in range(100)]

    button(page, "Close").click()
    enter(page, "(d / dog)")
    expect(cut).to_have_count(0)


def test_a_parquet_file_opens_once_its_graph_field_is_named(page):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    stored = io.BytesIO()
    parquet.write_table(pyarrow.table({"meaning": ["(c / cat)", "(d / dog)"], "n": [7, 8]}), stored)
    open_file(page, "pets.parquet", stored.getvalue())
    expect(page.locator("#notice")).to_contain_text("'meaning', 'n'")
    with settings(page) as menu:
        menu.get_by_label("Graph field").fill("meaning")
    expect(sentence(page)).to_have_text("cat")
    generate_all(page)
    assert [(row["n"], row["generated"]) for row in table(page)] == [("7", "cat"), ("8", "dog")]


def test_a_downloaded_table_keeps_the_users_columns_and_its_cells_stay_text(page):
    content = 'note,amr\n=1+1,"(s / ""=SUM(A1)"")"\n"café, ""b""",(b / boy)\nbroken,(c / cat\n'
    open_file(page, "notes.csv", content.encode())
    expect(page.locator("#entry option")).to_have_count(3)
    assert text_of(page) == content
    generate_all(page)
    formula, quoted, broken = table(page)
    assert (formula["note"], formula["generated"]) == ("'=1+1", "'=SUM(A1)")
    assert (quoted["note"], quoted["generated"]) == ('café, "b"', "boy")
    assert (broken["note"], broken["generated"]) == ("broken", "")
    assert broken["error"].startswith("line 4: ")


def test_downloaded_text_has_a_line_for_each_graph(page):
    open_file(page, "pets.amr", b"(c / cat)\n\n(d / dog :mod)\n\n(r / refuse)\n\n(e / eel)\n")
    expect(sentence(page)).to_have_text("cat")
    generate_all(page)
    expect(page.locator("#batch-count")).to_contain_text("4 of 4 graphs: 2 passed, 2 failed")
    assert downloaded(page, "Download text") == ("pets-sentences.txt", "cat\n\n\neel\n")


def test_a_run_shows_its_progress_and_goes_on_after_a_stop_or_a_failure(page, models):
    enter(page, cats(20))
    requests = []
    page.route("**/generate", lambda route: requests.append(route))
    with page.expect_request("**/generate"):
        start_all(page)
    expect(page.locator("#batch-count")).to_contain_text("0 of 20")
    with page.expect_request("**/generate"):
        requests[0].continue_()
    expect(page.locator("#batch-count")).to_contain_text("8 of 20")
    expect(page.get_by_role("progressbar")).to_have_js_property("value", 0.4)
    requests[1].abort()
    expect(page.locator("#batch-failure")).to_have_text("The server does not answer.")
    assert len(table(page)) == 8

    page.unroute("**/generate")
    with held(models["reciter"]):
        button(page, "Resume").click()
        button(page, "Stop").click()
    button(page, "Resume").click()
    expect(button(page, "Done")).to_be_visible()
    assert downloaded(page, "Download text")[1].splitlines() == [f"cat {n}" for n in range(20)]


def test_graphs_that_are_too_much_for_one_request_go_one_by_one(page):
    graph = f"(a / and {' '.join(f':op{n} (c{n} / cat)' for n in range(1, 20))})\n\n"
    enter(page, f"{graph * 2}(d / dog)")
    with settings(page) as menu:
        menu.get_by_label("Beam").fill("1000")
    generate_all(page)
    assert [row["error"] for row in table(page)] == [""] * 3


def test_a_table_has_the_paraphrases_and_says_which_checks_ran(page, checker):
    enter(page, "(s / sue-02 :ARG0 (c / cat) :ARG1 (d / dog))\n\n(e / eel)")
    page.get_by_label("Paraphrases", exact=True).fill("2")
    with settings(page) as menu:
        menu.get_by_label("Always check relations").check()
    generate_all(page)
    doubted, passed = table(page)
    assert (doubted["generated"], doubted["generated_2"]) == ("sue cat dog", "cat dog")
    assert (doubted["faithful"], doubted["problems"]) == ("false", checker.MESSAGE)
    assert (passed["faithful"], passed["checks"]) == ("true", "words relations")
