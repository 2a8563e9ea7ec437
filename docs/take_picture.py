"""Retakes docs/page.png, the README's picture of the page. Needs the dev extra and Chromium."""

import argparse
import io
import shutil
import threading
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from fairseq_amr.web.served import load_models
from fairseq_amr.web.server import create_server, listen, url_of

MOST_BYTES = 150_000


def screenshot(url: str, chromium: str, text: str | None, word: int) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1240, "height": 500}, device_scale_factor=1.5)
        page.goto(url)
        expect(page.locator(".card").first).to_be_visible(timeout=300_000)
        if text:
            file = {"name": "graph.amr", "mimeType": "text/plain", "buffer": text.encode()}
            page.set_input_files("#file", file)
            expect(page.locator("#notice")).to_contain_text("Opened")
            page.get_by_role("button", name="Dismiss").click()
            page.get_by_role("textbox", name="Graphs").blur()
        expect(page.locator("[aria-busy=true]")).to_have_count(0, timeout=300_000)
        page.locator(".word").nth(word).hover()
        return page.screenshot(animations="disabled")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", action="append", default=[], help="as for `fairseq-amr serve`")
    add("--graph", type=Path, help="a PENMAN file; by default the page's first example")
    add("--word", type=int, default=1, help="which underlined word to point at, from 0")
    add("--out", type=Path, default=Path(__file__).with_name("page.png"))
    args = parser.parse_args()
    chromium = shutil.which("chromium") or parser.error("there is no chromium on PATH")
    text = args.graph.read_text(encoding="utf-8") if args.graph else None

    with listen("127.0.0.1", 0) as listener:
        server = create_server(load_models(args.model, None), "localhost")
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            taken = screenshot(url_of(listener), chromium, text, args.word)
        finally:
            server.should_exit = True
            thread.join()
    picture = Image.open(io.BytesIO(taken)).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        args.out, optimize=True
    )
    if args.out.stat().st_size > MOST_BYTES:
        raise SystemExit(f"{args.out} is over {MOST_BYTES:,} bytes; show fewer models")


if __name__ == "__main__":
    main()
