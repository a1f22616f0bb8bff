"""Random HTML written carelessly: end tags left out, stray slashes, any letter case, tags in text."""

from itertools import count

NOISE = [
    "<br>",
    "<img src=x.png />",
    "<!-- <li class=k>no</li> -->",
    "<script>'<li class=k>no</li></ul>'</script>",
    "<script><!-- write('<script></script><li class=k>no') --></script>",
    "<style>/* <td class=k> */</style>",
    "<svg><title>icon</title><path d=M0 /><g/></svg>",
    "<math><mspace/><mi>x</mi></math>",
    "1 < 2",
    "&amp;lt;",
]
TYPED = ["<script>", "<li class=k>no</li>", "<!--", "a &lt; b", "</td>", "<style>", "vector<int>", '<a x="']
INLINES = ["span", "a", "b", "em", "label"]
# A browser opens these again in the next item or paragraph, if they were left open.
FORMATTING = {"a", "b", "em"}


class PageWriter:
    """Each element gets its own id, so that it can be told from a copy that a browser makes of it."""

    def __init__(self, random):
        self.random, self.numbers = random, count()

    def page(self):
        title = self.element("title", self.random.choice(TYPED))
        return f"<!doctype html><html><head>{title}<body>{self.blocks(0)}</body></html>"

    def element(self, name, content, may_stay_open=False, may_have_slash=False):
        written = name.upper() if self.random.random() < 0.1 else name
        attribute = self.random.choice(["", " class=k", " class='k'", ' title="a>b" class="j k"'])
        stays_open = may_stay_open and self.random.random() < 0.5
        slash = " /" if may_have_slash and not stays_open and self.random.random() < 0.15 else ""
        end_tag = "" if stays_open else f"</{name}>"
        return f'<{written} id="{next(self.numbers)}"{attribute}{slash}>{content}{end_tag}'

    def several(self, write):
        return "".join(write() for _ in range(self.random.randint(1, 3)))

    def word(self):
        return f"w{next(self.numbers)} "

    def text(self, around=(), may_stay_open=True):
        """Words and inline elements. Only the last of them may lack its end tag."""
        parts = [self.word()]
        for is_last in [False] * self.random.randint(0, 1) + [True]:
            roll, name = self.random.random(), self.random.choice(INLINES)
            if roll < 0.15:
                parts.append(self.random.choice(NOISE))
            elif roll < 0.22:
                parts.append(self.element("textarea", self.random.choice(TYPED)))
            elif roll < 0.7 and name not in around and len(around) < 2:
                is_free = is_last and may_stay_open and (name not in FORMATTING or "td" in around)
                content = self.text((*around, name), may_stay_open=is_free)
                parts.append(self.element(name, content, is_free, may_have_slash=name == "a"))
        return "".join(parts)

    def item(self, name, depth):
        if depth < 2 and self.random.random() < 0.25:
            return self.element(name, self.word() + self.blocks(depth + 1), may_stay_open=True)
        return self.element(name, self.text(("td",) if name == "td" else ()), True, may_have_slash=True)

    def blocks(self, depth):
        return self.several(lambda: self.block(depth))

    def block(self, depth):
        kind = self.random.choice(["p", "div", "div", "ul", "dl", "table", "select", "h2", "xmp", "ruby"])
        if kind == "p":
            return self.element("p", self.text(), may_stay_open=True)
        if kind == "ul":
            return self.element("ul", self.several(lambda: self.item("li", depth)))
        if kind == "dl":
            return self.element("dl", self.several(lambda: self.item("dt", depth) + self.item("dd", depth)))
        if kind == "table":
            caption = self.element("caption", self.text(), True) if self.random.random() < 0.4 else ""
            return self.element("table", caption + self.several(lambda: self.row(depth)))
        if kind == "select":
            options = self.several(lambda: self.element("option", self.word(), may_stay_open=True))
            return self.element("div", self.element("select", options))
        if kind == "ruby":
            notes = self.several(lambda: self.element("rt", self.word(), may_stay_open=True))
            return self.element("div", self.element("ruby", self.word() + notes))
        if kind == "xmp":
            return self.element("div", self.element("xmp", self.random.choice(TYPED)))
        if kind == "div" and depth < 2 and self.random.random() < 0.5:
            return self.element("div", self.blocks(depth + 1), may_have_slash=True)
        return self.element(kind, self.text())

    def row(self, depth):
        return self.element("tr", self.several(lambda: self.item("td", depth)), may_stay_open=True)
