"""Random pages and templates over a few names, so that they often meet."""

NAMES = ["div", "b", "i", "li", "ul", "p", "td", "tr", "table", "th", "dt", "dd", "article"]
WORDS = ["x", "y", " x ", "key: 1", "2", " ", "&amp;", "&nbsp;"]
TITLES = [""] * 6 + [' title="ab"', " title='&#97;c'", " TITLE=b"]
CLASSES = ["", "", "", ' class="alpha"', ' class="beta"', ' class="alpha beta"']
NOISE = [
    "<br>",
    "<b/>",
    "<div/>",
    "<textarea><b>x</b></textarea>",
    "<title>x</title>",
    "<script><!--<script></script><b>--></script>",
    "1 < 2",
    "<!-- <b class='alpha'>no</b> -->",
    "<script>'<div class=\"alpha\">no</div>'</script>",
    '<a title="<b class=alpha>no</b><li>">',
    "<a title='></div>' href=\"?q=\">",
    '<DIV TITLE="a>b" CLASS=alpha>',
    "<![CDATA[<b>]]>",
    "it's \"so",
]


def page(random, names, sloppiness, depth=0):
    parts = []
    for _ in range(random.randint(0, 5 - depth) if depth else random.randint(2, 5)):
        name, roll = random.choice(names), random.random()
        if roll < sloppiness:
            parts.append(random.choice([*NOISE, f"<{name}>", f"</{name}>"] + [f"<{name}>", f"</{name}>"] * 3))
        elif roll < 0.4 or depth == 4:
            parts.append(random.choice(WORDS))
        else:
            inside = page(random, names, sloppiness, depth + 1)
            parts.append(f"<{name}{random.choice(CLASSES)}{random.choice(TITLES)}>{inside}</{name}>")
    return "".join(parts)


class TemplateWriter:
    def __init__(self, random, names):
        self.random, self.names, self.fields = random, names, 0

    def template(self):
        roll = self.random.random()
        if roll < 0.1:
            return self.group(1) + self.group(1)
        if roll < 0.2:
            return f"{self.sequence(1)}<split>{self.sequence(1)}"
        return self.element(0) if roll < 0.5 else self.sequence(0)

    def field(self):
        self.fields += 1
        return f"${{f{self.fields}}}"

    def text(self):
        return self.random.choice(["%", "%", "%", "%", "x%", "% y", "key: %", "...x%", "x", "..."]).replace(
            "%", self.field()
        )

    def sequence(self, depth):
        return self.element(depth) + self.rest(depth)

    def rest(self, depth):
        choices = [self.element, self.element, self.group] if depth < 3 else [self.element]
        parts = [self.random.choice(choices)(depth + 1) for _ in range(self.random.choice([0, 0, 1, 1, 2]))]
        return "".join(part + (self.text() if self.random.random() < 0.15 else "") for part in parts)

    def element(self, depth):
        name, roll = self.random.choice(self.names), self.random.random()
        start = self.random.choice(["", "a"])
        patterns = [f' class="{self.field()}"', f' title="{start}{self.field()}"']
        attribute = self.random.choice([*CLASSES[:5], "", "", *patterns])
        if roll < 0.05:
            return f"</{name}>"
        if roll < 0.15:
            return f"<{name}{attribute}/>" + self.random.choice(["", self.text()])
        if roll > 0.88 and depth < 2:
            before, repeat = self.rest(2), f"<repeat>{self.element(depth + 1)}</repeat>"
            return f"<{name}{attribute}>{before}{repeat}{self.rest(2)}</{name}>"
        inside = self.text() if roll < 0.6 or depth > 2 else self.rest(depth) + self.rest(depth + 1)
        return f"<{name}{attribute}>{inside}</{name}>"

    def group(self, depth):
        kind = self.random.choice(["optional", "optional", "repeat", "anywhere"])
        inside = "<split>".join(self.sequence(depth + 1) for _ in range(self.random.choice([1, 1, 1, 2])))
        name = f' as="{self.field()[2:-1]}"' if kind == "repeat" and self.random.random() < 0.3 else ""
        return f"<{kind}{name}>{inside}</{kind}>"
