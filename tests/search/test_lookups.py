import pytest

from scrapy_templates import Lookup, TemplatesError

EXPECTED = {"San José, CA": ["0408"], "Oakland": ["510", "925"]}


def load(name, data):
    return Lookup("region", name).load(lambda _: data if isinstance(data, bytes) else data.encode())


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.json", '\ufeff{"San José, CA": "0408", "Oakland": ["510", "925"]}'),
        ("t.json", '{"San José, CA": "0408", "Oakland": "510", "Oakland": "925"}'),
        ("t.csv", '"San Jose\u0301, CA",0408\nOakland,510,925\n'),
        ("t.csv", '"San José, CA",0408\nOakland,510,925\n'),
        ("t.csv", 'place,code\n"San José, CA",0408\nOakland,510\nOAKLAND,925\n'),
        ("T.CSV", "\ufeffSan José, CA;0408;\r\n;;\r\n\r\n Oakland ; 510 ;925\xa0\r\n"),
        ("t.csv", "Areas, by city;;;\n;;;\n;City;Code;\n;San José, CA;0408;\n;Oakland;510;925\n"),
        ("t.csv", "sep=;\nSan José, CA;0408\rOakland;510;925"),
        ("t.csv", "San José, CA\t0408\r\nOakland\t510\t925\r\n".encode("utf-16")),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(name, data):
    table = load(name, data)

    assert {key: table.values(f" {key.swapcase()} ") for key in EXPECTED} == EXPECTED


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("t.csv", "a,1\nJosé,2".encode("cp1252"), "t.csv, line 2: not UTF-8 text"),
        ("t.csv", "a\nb\n", "expected rows with a key and then its values"),
        ("t.csv", "a,1\n,2\n", 'the value "2" has no key'),
        ("t.json", '{"a": 1,\n}', "t.json: .* line [12]"),
        ("t.csv", "city,code,state\na,1,checked\n", '"checked" in the row of "a" looks like a note'),
        ("t.csv", "city,slug,Remarks\na,aa,checked\n", '"Remarks" in the row of "city" looks like a note'),
        ("t.csv", "a,since 2019,1\nb,,2\n", '"since 2019" in the row of "a" looks like a note'),
        ("t.csv", 'a,1\nb,"2\nc,3\n', 'a value of "b" runs over several lines'),
        ("t.json", '{"a": NaN}', "NaN is no value to send"),
        ("t.json", '{"a": {"b": 1}}', 'expected a value or a list of values for "a"'),
        ("t.json", "[1]", "expected an object"),
        ("t.json", '{"a": []}', 'expected a value or a list of values for "a"'),
        ("t.xlsx", "", "expected a .json or .csv file"),
    ],
)
def test_a_bad_table_says_what_is_wrong(name, data, words):
    with pytest.raises(TemplatesError, match=words):
        load(name, data)
