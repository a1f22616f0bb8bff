"""Random templates, and pages for them: most written to fit the template, and some wholly at random.

``comparisons(seed)`` gives cases that any engine can be run on.
"""

from random import Random
from typing import NamedTuple

from scrapy_templates import Template, TemplateSyntaxError
from scrapy_templates.template.syntax.nodes import Element, Text, is_bare_tbody
from scrapy_templates.template.syntax.parser import parse

URL = "https://shop.example/list/"
# The plain matcher tries every way, which takes too long on more.
LONGEST_PAGE = 700
FILTERS = ["int", "float", "price", "url", "split:,", "split:,|int", "html", "lines", "without:i", "text"]
TEXT_ONLY = ["script", "script", "style", "textarea", "title"]
VALUES = ["v", "w z", "0", "12", "£3.50", "1, 2", "a&amp;b", "/p/1", ""]
VALUES_WITH_TAGS = ["<s>9</s> 7", "a<br>b", "4<!-- 5 -->", "a <i>b</i>", "6<script>7</script>"]

NAMES = ["div", "b", "i", "li", "ul", "p", "td", "tr", "table", "th", "dt", "dd", "article"]
# Names that belong together, for the rules about cells and rows.
TABLE_NAMES = [["tr", "td", "th"], ["td", "th"], ["dt", "dd"], ["tbody", "tr", "td"], ["tbody", "td", "b"]]
WORDS = ["x", "y", " x ", "key: 1", "2", " ", "&amp;", "&nbsp;"]
TITLES = [""] * 6 + [' title="ab"', " title='&#97;c'", " TITLE=b"]
# "on" is too short to be sought as text, so its tags are found another way.
CLASSES = [
    "",
    "",
    "",
    ' class="alpha"',
    ' class="beta"',
    " class=on",
    ' class="alpha beta"',
    ' class="on alpha"',
]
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
    """Writes a template's source. Some of what it writes is refused by the parser."""

    def __init__(self, random, names):
        self.random, self.names, self.fields = random, names, 0

    def template(self):
        source = self.records()
        if self.random.random() < 0.15:
            source = f"<each>{source}</each>"
            for _ in range(self.random.choice([1, 1, 2])):
                name = self.random.choice([*self.names, "section", "tbody"])
                source = f"<{name}{self.random.choice(CLASSES)}>{source}</{name}>"
        return source

    def records(self):
        roll = self.random.random()
        if roll < 0.1:
            return self.group(1) + self.group(1)
        if roll < 0.2:
            return f"{self.sequence(1)}<split>{self.sequence(1)}"
        return self.element(0) if roll < 0.5 else self.sequence(0)

    def field_name(self):
        self.fields += 1
        return f"f{self.fields}"

    def field(self):
        filters = f"|{self.random.choice(FILTERS)}" if self.random.random() < 0.3 else ""
        return f"${{{self.field_name()}{filters}}}"

    def text(self):
        text = self.random.choice(["%", "%", "%", "%", "x%", "% y", "key: %", "...x%", "x", "..."])
        return text.replace("%", self.field())

    def row(self):
        """A table's row as a browser's inspector shows it, perhaps with a label."""
        cells = self.random.choice(["", "<th>x</th>", "<td></td>"])
        for _ in range(self.random.randint(1, 2)):
            cells += f"<td{self.random.choice(CLASSES[:4])}>{self.text()}</td>"
        row = self.random.choice([f"<tr>{cells}</tr>", f"<repeat><tr>{cells}</tr></repeat>"])
        return self.random.choice([f"<table><tbody>{row}</tbody></table>", f"<tr>{cells}</tr>"])

    def sequence(self, depth):
        return self.element(depth) + self.rest(depth)

    def rest(self, depth):
        choices = [self.element, self.element, self.group] if depth < 3 else [self.element]
        parts = [self.random.choice(choices)(depth + 1) for _ in range(self.random.choice([0, 0, 1, 1, 2]))]
        return "".join(part + (self.text() if self.random.random() < 0.15 else "") for part in parts)

    def element(self, depth):
        roll = self.random.random()
        if roll < 0.07:
            name = self.random.choice(TEXT_ONLY)
            # The manual does not say whether "|html" decodes the entities of a title or textarea.
            return f"<{name}>{self.text().replace('|html', '')}</{name}>"
        if roll < 0.12:
            return self.row()
        comment = "<!-- <b>${no}</b> -->" if roll < 0.16 else ""
        return comment + self.named_element(self.random.choice(self.names), depth)

    def named_element(self, name, depth):
        roll = self.random.random()
        start = self.random.choice(["", "a"])
        patterns = [f' class="{self.field()}"', f' title="{start}{self.field()}"']
        attribute = self.random.choice([*CLASSES[:6], "", "", *patterns])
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
        name = f' as="{self.field_name()}"' if kind == "repeat" and self.random.random() < 0.3 else ""
        return f"<{kind}{name}>{inside}</{kind}>"


class FittingPageWriter:
    """Writes pages that a template should mostly fit: its own tags and words, with noise and gaps."""

    def __init__(self, random, names, sloppiness):
        self.random, self.names, self.sloppiness = random, names, sloppiness
        self.writes_tbody = random.random() < 0.5

    def page(self, alternatives):
        self.alternatives = alternatives
        return self.rounds(alternatives, self.random.choice([1, 1, 2, 3])) + self.noise()

    def rounds(self, alternatives, count):
        return "".join(self.nodes(self.random.choice(alternatives)) for _ in range(count))

    def is_sloppy(self):
        return self.random.random() < self.sloppiness

    def noise(self):
        if not self.is_sloppy():
            return ""
        roll = self.random.random()
        if roll < 0.15:
            # A record inside a record, which is a hole in it.
            return FittingPageWriter(self.random, self.names, 0).page(self.alternatives)
        return self.random.choice(NOISE) if roll < 0.6 else page(self.random, self.names, self.sloppiness, 3)

    def nodes(self, nodes):
        written = ""
        for node in nodes:
            written += self.noise()
            if self.is_sloppy() and self.random.random() < 0.3:
                continue
            if isinstance(node, Text):
                has_tags = node.holder != "title" and self.random.random() < 0.25
                written += self.parts(
                    node.parts, VALUES_WITH_TAGS[: 4 if node.holder else 5] if has_tags else VALUES
                )
            elif isinstance(node, Element):
                written += self.element(node)
            else:
                counts = [0, 1, 1, 1] if node.kind in ("optional", "anywhere") else [0, 1, 2, 2, 3]
                written += self.rounds(node.alternatives, self.random.choice(counts))
        return written

    def parts(self, parts, values):
        return "".join(part if isinstance(part, str) else self.random.choice(values) for part in parts)

    def element(self, element):
        name, content = element.name, element.content
        if name in TEXT_ONLY:
            quiet = FittingPageWriter(self.random, self.names, 0)
            return f"<{name}>{quiet.nodes(content)}</{name}>"
        if is_bare_tbody(element) and not self.writes_tbody:
            return self.nodes(content or ())
        if element.closing:
            return f"</{name}>"
        opening = name.upper() if self.is_sloppy() else name
        for attribute in element.attributes:
            opening += f' {attribute.name}="{self.parts(attribute.parts, VALUES)}"'
        if not element.attributes and self.random.random() < 0.2:
            opening += self.random.choice(CLASSES + TITLES)
        if content is None:
            return f"<{opening}>"
        closing = "" if self.is_sloppy() else f"</{name}>"
        return f"<{opening}>{self.nodes(content)}{closing}"


class Comparisons(NamedTuple):
    source: str
    pages: list[str]


def comparisons(seed):
    """A valid template, and pages to try it on."""
    random = Random(seed)
    while True:
        names = random.sample(NAMES, random.choice([2, 3, 4]))
        if random.random() < 0.25:
            names = random.choice(TABLE_NAMES)
        source = TemplateWriter(random, names).template()
        try:
            Template(source)
            break
        except TemplateSyntaxError:
            continue
    alternatives = parse(source)
    pages = [page(random, names, sloppiness) for sloppiness in (0, 0.2)]
    for sloppiness in (0, 0, 0, 0.05, 0.05, 0.1, 0.1, 0.2):
        pages.append(FittingPageWriter(random, names, sloppiness).page(alternatives))
    return Comparisons(source, [each for each in pages if len(each) <= LONGEST_PAGE])
