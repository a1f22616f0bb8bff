"""number, currency, datetime, srcset, visible and jmespath: each spelling is read rightly, or refused."""

from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates import Template, TemplateSyntaxError
from scrapy_templates.filters.registry import BUILT_IN

from .reading import read, rows

NUMBERS = """
(1,234 reviews) => 1234
1.2k followers => 1200
3.4M views => 3400000
2 million => 2000000
1,2 Mio. Aufrufe => 1200000
1.5万 => 15000
1億2000万 => 120000000
5千克 => 5
2.5 kg => 2.5
2,5 kg => 2.5
2.0 l => 2
0.125 in => 0.125
120 000 km => 120000
1.234.567 => 1234567
1.234,5 => 1234.5
1,23,456 => 123456
120 m² => 120
120 m2 => 120
120 m<sup>2</sup> => 120
5 m => 5
5mm => 5
3 mi away => 3
-5 °C => -5
\N{MINUS SIGN}0.5 => -0.5
SKU-123 => 123
No.5 => 5
15% off => 15
10+ sold => 10
50 cents => 50
1080p => 1080
$19<sup>99</sup> => 19.99
1.299 € => 1299
٤٫٥ => 4.5
<s>20</s> 15 left => 15
<i hidden>3</i>7 => 7
12345678901234567890 => 12345678901234567890
4.5 out of 5 => refused
10-20 => refused
10:30 => refused
1/2 => refused
1½ cups => refused
10² => refused
10<sup>23</sup> => refused
1e5 => refused
1.234 kg => refused
1.2.3 => refused
1.2m followers => refused
5 m views => refused
3 mi de visualizações => refused
1.2T => refused
2 dozen => refused
2 Cr => refused
10 mil => refused
5'11 => refused
none => refused
"""
CURRENCIES = """
12,50 € => €
US$5 => US$
R$ 10,00 => R$
CHF 12.- => CHF
199 zł => zł
1 990 Ft => Ft
1,280円 => 円
EUR => EUR
Prices in £ => £
Was $20 $15 => $
£3.00 (€3.50) => £
<s>$20</s> €15 => €
TOP 10 $5 => $
12.50 => refused
5 ft => refused
A real TOP offer => refused
$ or € => refused
Free => refused
"""
MOMENTS = """
2024-03-01T10:30:00+01:00 => 2024-03-01 10:30:00+01:00
2024-03-01T10:30-05:00 => 2024-03-01 10:30:00-05:00
2024-03-01 10:30:00-05 => 2024-03-01 10:30:00-05:00
2024-03-01T10:30:00.123456789Z => 2024-03-01 10:30:00.123456+00:00
2024-03-01T10:30:00+01:00[Europe/Paris] => 2024-03-01 10:30:00+01:00
2024-03-01 10:30 => 2024-03-01 10:30:00
2024-03-01T24:00 => 2024-03-02 00:00:00
20240301T103000Z => 2024-03-01 10:30:00+00:00
1709289000 => 2024-03-01 10:30:00+00:00
1709289000500 => 2024-03-01 10:30:00.500000+00:00
Fri, 01 Mar 2024 10:30:00 GMT => 2024-03-01 10:30:00+00:00
Fri, 01 Mar 2024 10:30:00 -0800 => 2024-03-01 10:30:00-08:00
Fri Mar 01 10:30:00 +0000 2024 => 2024-03-01 10:30:00+00:00
Fri Mar 01 2024 10:30:00 GMT+0530 (India Standard Time) => 2024-03-01 10:30:00+05:30
01/Mar/2024:10:30:00 +0100 => 2024-03-01 10:30:00+01:00
10:30, 1 March 2024 (UTC) => 2024-03-01 10:30:00+00:00
1 March 2024 10:30 (UTC+2) => 2024-03-01 10:30:00+02:00
1 March 2024 10:30 UTC-3 => 2024-03-01 10:30:00-03:00
March 1, 2024 at 3:05 p.m. EST => 2024-03-01 15:05:00-05:00
July 1, 2024 3pm ET => 2024-07-01 15:00:00-04:00
March 1, 2024 12:05 AM => 2024-03-01 00:05:00
March 1, 2024 12:05 PM => 2024-03-01 12:05:00
March 1, 2024 at noon => 2024-03-01 12:00:00
1 March 2024 - 10:30 => 2024-03-01 10:30:00
10:30 - 1 March 2024 => 2024-03-01 10:30:00
10:30 MAR 1 2024 => 2024-03-01 10:30:00
1 March 2024, 7.30pm => 2024-03-01 19:30:00
1 March 2024 at 19.30 => 2024-03-01 19:30:00
13.03.2024, 10.30 Uhr => 2024-03-13 10:30:00
12:30 am 13.03.2024 => refused
13. März 2024 um 9 Uhr MEZ => 2024-03-13 09:00:00+01:00
le 4 mars 2020 à 10h30 => 2020-03-04 10:30:00
le 4 mars 2020 à 10h => 2020-03-04 10:00:00
4 de marzo de 2020, 3:05 p. m. => 2020-03-04 15:05:00
2020年3月4日 午後3時5分 => 2020-03-04 15:05:00
2020年3月4日 下午3:05 => 2020-03-04 15:05:00
2020년 3월 4일 오전 12:05 => 2020-03-04 00:05:00
1 марта 2024, 10:30 мск => 2024-03-01 10:30:00+03:00
2024-03-01 1:30 nachm. => refused
1 March 2024 => refused
2024-03-01 => refused
2024-03-01+01:00 => refused
10:30 => refused
3 days ago => refused
03/04/2020 18:05 => refused
1 March 2024 10:30-11:30 => refused
1 March 2024 22:00 - 02:00 => refused
1 March 2024 10-11am => refused
1 March 2024 10 to 11:30 => refused
1 March 2024 9am-5pm => refused
1 March 2024 9am - 17:30 => refused
1 March 2024 10:30 to 12 => refused
1 March 2024 10:30 CST => refused
1 March 2024 10:30 IST => refused
1 March 2024 10:30 Eastern Time => refused
1 March 2024 25:00 => refused
1 March 2024 10:61 => refused
1 March 2024 13:00 am => refused
1 March 2024 at midnight => refused
1 March 2024, 8:30 in the evening => refused
2020年3月4日 晚上8:30 => refused
2020年3月4日 8時半 => refused
9999-12-31T24:00 => refused
"""
IMAGES = """
a.jpg => a.jpg
a.jpg, b.jpg 2x => b.jpg
b.jpg 1.5x,a.jpg 1x => b.jpg
a.jpg 900w, b.jpg 1000w, => b.jpg
a.jpg .5x, b.jpg => b.jpg
/w_9,h_9/a.jpg 900w,/w_3,h_3/a.jpg 300w => /w_9,h_9/a.jpg
data:image/gif;base64,R0lG 1w, b.jpg?a=1&amp;b=2 640w 480h => b.jpg?a=1&b=2
a.jpg 900w, b.jpg 2x => refused
a.jpg 1x, my mug.jpg 2x => refused
, => refused
"""
VISIBLE = """
<svg><title>cart</title><path/></svg>Pen => Pen
P<span style="color: red; DISPLAY : none">x<span>y</span>z</span>en => Pen
<noscript>Turn it on</noscript><template><b>x</b></template>Pen => Pen
<input hidden>Pen<img style="display:none"> => Pen
<ul><li hidden>a<li>b</ul> => b
<p hidden>a<div>b</div> => b
<i aria-hidden="true">a</i> <i class="hidden">b</i> <i data-hidden>c</i> => a b c
a &lt;i hidden&gt; => a <i hidden>
"""
TABLES = {
    "number": NUMBERS,
    "currency": CURRENCIES,
    "datetime": MOMENTS,
    "srcset": IMAGES,
    "visible": VISIBLE,
}
OTHERS = [
    ("number:.", "1.234 kg", "1.234"),
    ("number:,", "1.234 Stück", "1234"),
    ("json|number", "1.234", "1.234"),
    ("json|number", "1e999", "refused"),
    ("datetime:dmy", "03/04/2020 18:05", "2020-04-03 18:05:00"),
    ("visible|price", "<i hidden>$1</i><s>$2</s> $3", "3"),
    ("visible|lines", "a<br><i hidden>b</i><br>c", "['a', 'c']"),
    ("json|jmespath:a[*].b|join:;", '{"a": [{"b": 1}, {"b": 2}]}', "1;2"),
    ("json|jmespath:a|pick|price", '{"a": [1.299]}', "[Decimal('1.299')]"),
    (r"json|jmespath:a \|\| b", '{"b": 2}', "2"),
    ("json|jmespath:a|price", '{"a": {"id": 7}}', "refused"),
    ("json|jmespath:sum(a)", '{"a": "x"}', "refused"),
    ("json|jmespath:sum(a)", "{a: [1.5, 2,]}", "3.5"),
    ("json", "{a: 'b}', /* ] */ c: [1,],}", "{'a': 'b}', 'c': [1]}"),
    ("json", "{a: 1} {b: 2}", "refused"),
    ("json", "[1 2]", "refused"),
    ("json", "{a: b}", "refused"),
    ("json", "see {a: 1}", "refused"),
    ("json", "{a: {b: 1}", "refused"),
    ("jmespath:a", '{"a": 1}', "refused"),
]


@pytest.mark.parametrize(
    ("chain", "written", "expected"),
    [(name, *row) for name, table in TABLES.items() for row in rows(table)] + OTHERS,
)
def test_spelling(chain, written, expected):
    found = read(chain, written)
    assert ("refused" if found.startswith("refused: ") else found) == expected


def test_a_relative_time_goes_by_the_clock():
    earliest = datetime.now().replace(microsecond=0)
    found = datetime.fromisoformat(read("datetime", "2 hours ago"))
    assert earliest <= found + timedelta(hours=2) <= datetime.now()
    assert read("datetime", "Yesterday at 10:30") == f"{date.today() - timedelta(days=1)} 10:30:00"


def test_a_refusal_names_the_argument_to_give():
    assert '"datetime:dmy"' in read("datetime", "03/04/2020 18:05")
    assert '"number:."' in read("number", "1.234")


def test_a_mistake_in_a_path_is_a_syntax_error():
    with pytest.raises(TemplateSyntaxError, match="expected a JMESPath expression"):
        Template("<p>${x|json|jmespath:a[}</p>")


@pytest.mark.parametrize("name", sorted(BUILT_IN))
def test_a_filter_of_your_own_wins(name):
    template = Template(f"<p><repeat><i>${{x|{name}}}</i></repeat></p>", filters={name: str.upper})
    assert template.first("<p><i>a</i><i>b</i></p>") == {"x": ["A", "B"]}


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.datetimes(datetime(1970, 1, 1), datetime(2040, 1, 1)),
    st.sampled_from(
        ["%Y-%m-%dT%H:%M:%S", "%d %b %Y %I:%M:%S %p", "%H:%M:%S, %B %d, %Y", "%Y/%m/%d %H:%M:%S"]
    ),
    st.sampled_from(["", "+0530", " -0800", "-03:00"]),
)
def test_a_moment_comes_back(moment, form, offset):
    form = form.replace("%p", "%p%z") if "%p" in form else form.replace("%S", "%S%z")
    zone = datetime.strptime(offset.strip(), "%z").tzinfo if offset else None
    written = moment.strftime(form.replace("%z", offset))
    assert read("datetime", written) == str(moment.replace(microsecond=0, tzinfo=zone))


@pytest.mark.parametrize(
    ("inside", "script", "value"),
    [
        ("...shop = ${x|json};...", r"shop = {a: 'it\'s };', // };" + "\n}; b = {};", {"a": "it's };"}),
        ("...shop = ${x|json};...", "shop = load(); shop = [{a: 1}];", [{"a": 1}]),
        ("...shop = ${x|json};...", 'shop = {a: 1}; shop = {"a": 2};', {"a": 2}),
        ("...shop = ${x|json};...", "shop = {a: 'never closed; b = 1;", None),
        ("${x|json}", '//<![CDATA[\n{"a": 1,}\n//]]>', {"a": 1}),
        ("${x|json}", '/*<![CDATA[*/{"a": 1}/*]]>*/', {"a": 1}),
    ],
)
def test_lenient_json_in_a_script(inside, script, value):
    assert Template(f"<script>{inside}</script>").first(f"<script>{script}</script>") == {"x": value}
