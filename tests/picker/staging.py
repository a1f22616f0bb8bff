"""A stage alone in Chromium, with pages and their resources on loopback."""

import mimetypes
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import scrapy_templates.picker
from scrapy_templates.markup import Page
from scrapy_templates.picker.copy import copy_of, rewrite_css
from tests.support.server import Reply

STAGE = Path(scrapy_templates.picker.__file__).parent / "static" / "stage"
SHELL = """<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; height: 100vh">
<script type="module">
import { Stage } from "./stage/stage.js";
Object.assign(window, { stage: new Stage(document.body), picks: [], keys: [] });
stage.addEventListener("pick", (event) => picks.push(event.detail));
document.addEventListener("keydown", (event) => keys.push([event.key, event.ctrlKey]));
</script>"""


class Staging:
    """Copies are served with no Content-Security-Policy, so that the other guards are tested alone."""

    def __init__(self, tab, server):
        self.tab, self.server = tab, server
        self.page = tab.frame_locator("iframe")
        self.markup = ""
        # What the page's site has, and what was asked of it, by path.
        self.resources, self.asked = {}, []
        server.pages.update({"/": SHELL, "/resource": self._resource})
        for file in STAGE.iterdir():
            kind, _ = mimetypes.guess_type(file)
            server.pages[f"/stage/{file.name}"] = Reply(file.read_bytes(), content_type=kind)
        self.errors = []
        tab.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        tab.on("pageerror", lambda error: self.errors.append(str(error)))
        tab.set_default_timeout(10_000)
        tab.goto(server.url())

    def show(self, markup, url="https://shop.test/"):
        self.markup = markup
        path = f"/page/{len(self.server.pages)}"
        self.server.pages[path] = copy_of(Page(markup, url), _resource_url)
        self.call("show", path)
        return path

    def _resource(self, visit):
        url = unquote(urlsplit(visit.path).query)
        path = urlsplit(url).path
        self.asked.append(path)
        body, (kind, _) = self.resources.get(path, ""), mimetypes.guess_type(path)
        return Reply(rewrite_css(body, url, _resource_url) if kind == "text/css" else body, content_type=kind)

    def call(self, method, argument=None):
        return self.tab.evaluate("([method, argument]) => stage[method](argument)", [method, argument])

    def place(self, tag, **more):
        """The place of the first tag that is written so."""
        return {"start": self.markup.index(tag), **more}

    def in_page(self, expression):
        return self.tab.evaluate(f"(({{ document, CSS }}) => {expression})(frames[0])")

    def point_at(self, selector):
        box = self.page.locator(selector).bounding_box()
        self.tab.mouse.move(box["x"] + 4, box["y"] + box["height"] / 2)

    def click(self, selector):
        """Click whatever is at the left of an element, and return the pick."""
        self.point_at(selector)
        self.tab.mouse.down()
        self.tab.mouse.up()
        return self.last_pick()

    def drag(self, left, right, y):
        """Playwright's own drag waits for a timer in each frame, which never fires where scripts are off."""
        devtools = self.tab.context.new_cdp_session(self.tab)
        middle = (left + right) / 2
        for kind, x in ("Pressed", left), ("Moved", middle), ("Moved", right), ("Released", right):
            event = {"type": f"mouse{kind}", "x": x, "y": y, "button": "left", "clickCount": 1}
            devtools.send("Input.dispatchMouseEvent", event)

    def last_pick(self):
        return self.tab.evaluate("picks.pop()")

    def highlighted(self):
        """The highlighted texts of each field."""
        return self.in_page(
            """[...CSS.highlights.values()].map((highlight) => [...highlight].map((marked) => {
                const range = document.createRange();
                range.setStart(marked.startContainer, marked.startOffset);
                range.setEnd(marked.endContainer, marked.endOffset);
                return range.toString();
            }))"""
        )


def _resource_url(url):
    return f"/resource?{quote(url, safe='')}"
