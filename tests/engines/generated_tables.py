"""Random templates that read tables by heading, and untidy tables for them."""

from random import Random

from scrapy_templates import Template, TemplateSyntaxError
from tests.template.generated import NOISE, VALUES, VALUES_WITH_TAGS, Comparisons

HEADINGS = ["Town", "Opens", "Größe", "Q1", "Q2 (€)"]
ODD_HEADINGS = ["", "&nbsp;", "TOWN", "GRÖSSE", "<b>Opens</b>", "2024", "Town / Opens", "é" * 501]
UNDERS = [*HEADINGS * 2, "Q%", "Q2 (%)", "%", "2024 / Q1", "% / Q%", "/ Town", "2024", "...ens", "Gr%e"]
SPANS = ["2", "2", "2", "3", "0", "1", "x", " +02px", "&#50;", "70000", "-2", "9" * 30]
BETWEEN_ROWS = ["<tbody>", "</tbody>", "<thead>", "</thead>", "<tfoot>", "<caption>c", "<col>", "</td>"]
BETWEEN_ROWS += ["</th>", "<table>", "</table>", *NOISE]


class TableTemplateWriter:
    """Writes a template's source. Some of what it writes is refused by the parser."""

    def __init__(self, random):
        self.random, self.fields = random, 0

    def template(self):
        cells = "".join(self.part() for _ in range(self.random.randint(1, 3)))
        around = ["%"] * 5 + ["<table><repeat>%</repeat></table>", "<table><each>%</each></table>"]
        around += ["<table><tbody>%</tbody></table>", "<anywhere>%</anywhere>"]
        row = self.random.choice(["<tr>"] * 6 + ['<tr class="alpha">']) + cells + "</tr>"
        return self.random.choice(around).replace("%", row)

    def part(self):
        shapes = ["%"] * 6 + ["<optional>%</optional>"] * 3 + ["<repeat>%</repeat>", "<each>%</each>"]
        shapes += ["<repeat>%<split>%</repeat>", "<optional>%<split>%</optional>", "<repeat>%%</repeat>"]
        shapes += [
            self.with_fields(other) for other in ("%<td>@</td>", "%@", "<anywhere><b>@</b></anywhere>%")
        ]
        return "".join(self.cell() if char == "%" else char for char in self.random.choice(shapes))

    def cell(self):
        under = self.random.choice(UNDERS).replace("%", "@")
        attribute = self.random.choice([""] * 8 + [' class="alpha"', ' class="@"'])
        content = self.random.choice(["@"] * 8 + ["", "<b>@</b>", "w @", "<optional><i>@</i></optional>"])
        name = self.random.choice(["td", "td", "th"])
        return self.with_fields(f'<{name} under="{under}"{attribute}>{content}</{name}>')

    def with_fields(self, source):
        while "@" in source:
            self.fields += 1
            source = source.replace("@", f"${{f{self.fields}}}", 1)
        return source


class TableWriter:
    """Writes tables with spans, banners, repeated headings, inner tables and missing tags."""

    def __init__(self, random, sloppiness):
        self.random, self.sloppiness = random, sloppiness

    def is_sloppy(self):
        return self.random.random() < self.sloppiness

    def table(self, depth=0):
        headings = self.random.sample(HEADINGS, self.random.randint(3, 5))
        above = self.random.choice(
            ["", "", "<tr><th rowspan=2>Town<th colspan=2>2024", "<tr><td colspan=9>T"]
        )
        head = above + self.heading_row(headings)
        rows = [self.random.choice([head, f"<thead>{head}</thead>"])]
        for _ in range(self.random.randint(1, 4)):
            rows.append(self.random.choice(BETWEEN_ROWS) if self.is_sloppy() else "")
            if self.is_sloppy():
                moved = self.random.sample(headings, len(headings))
                rows.append(self.heading_row(self.random.choice([headings, moved, headings[:1]])))
            count = self.random.randint(0, 6) if self.is_sloppy() else len(headings)
            rows.append(self.row("td", [self.value(depth) for _ in range(count)]))
        return self.element("table", "".join(rows))

    def heading_row(self, headings):
        texts = [self.random.choice(ODD_HEADINGS) if self.is_sloppy() else each for each in headings]
        return self.row(self.random.choice(["th", "th", "td"]), texts)

    def value(self, depth):
        if depth < 2 and self.is_sloppy() and self.random.random() < 0.2:
            return self.table(depth + 1)
        return self.random.choice([*VALUES, *VALUES_WITH_TAGS, "<b>é</b>", "<b>1</b>"])

    def row(self, name, texts):
        cells = ""
        for text in texts:
            spans = [span for span in ("colspan", "ROWSPAN") if self.is_sloppy()]
            attributes = "".join(f' {span}="{self.random.choice(SPANS)}"' for span in spans)
            if self.is_sloppy() and self.random.random() < 0.02:
                attributes += ' under="Town"'
            cells += self.element(
                self.random.choice(["td", "TH"]) if self.is_sloppy() else name, text, attributes
            )
        return self.element("tr", cells)

    def element(self, name, content, attributes=""):
        attributes += self.random.choice(["", ' class="alpha"'])
        opening = "" if self.is_sloppy() and self.random.random() < 0.1 else f"<{name}{attributes}>"
        return opening + content + ("" if self.is_sloppy() else f"</{name}>")


def comparisons(seed):
    """A valid template, and pages to try it on."""
    random = Random(seed)
    while True:
        source = TableTemplateWriter(random).template()
        try:
            Template(source)
            break
        except TemplateSyntaxError:
            continue
    return Comparisons(source, [TableWriter(random, each).table() for each in (0, 0.05, 0.1, 0.2, 0.4)])
