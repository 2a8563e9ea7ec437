"""What a user does on the page, and where they look."""

from contextlib import contextmanager

from playwright.sync_api import expect

WIDE = {"width": 1366, "height": 650}
NARROW = {"width": 400, "height": 650}
TWO = "# ::id a\n# ::snt A café.\n(c / café)\n\n# ::id b\n(d / dog\n  :mod (o / old))\n"


def editor(page):
    return page.get_by_role("textbox", name="Graphs")


def text_of(page):
    """All of the text, though CodeMirror draws only the lines in view."""
    return page.evaluate("import('./_page/editor.js').then((editor) => editor.text())")


def paste(page, text):
    """Put this in place of the editor's text."""
    editor(page).press("Control+a")
    editor(page).evaluate(
        """(content, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        text,
    )


def enter(page, text):
    paste(page, text)
    page.keyboard.press("Control+Enter")
    settle(page)


def settle(page):
    expect(page.locator("main [aria-busy=true]")).to_have_count(0)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def card(page, name="reciter"):
    return page.get_by_role("article", name=name)


def sentence(page, name="reciter"):
    return card(page, name).locator(".sentence")


def nodes(page, state=""):
    return page.locator(f".node{state} > text")


def open_file(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": content})


def open_example(page, title):
    button(page, "Examples").click()
    button(page, title).click()


@contextmanager
def settings(page):
    button(page, "Settings").click()
    yield page.get_by_role("group", name="Settings")
    button(page, "Settings").click()


@contextmanager
def held(model):
    """The model starts its searches, and finishes none."""
    model.may_search.clear()
    try:
        yield
    finally:
        model.may_search.set()
