import pytest

from scrapy_templates.exporters import AppendingCsvItemExporter, SafeCsvItemExporter


def append(path, *items, exporter=AppendingCsvItemExporter, **options):
    with path.open("ab") as file:
        writer = exporter(file, **options)
        for item in items:
            writer.export_item(item)
        writer.finish_exporting()
    return path.read_text(options.get("encoding", "utf-8")).splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_appended_rows_take_the_order_of_the_header(tmp_path, encoding):
    options = {"encoding": encoding, "delimiter": ";"}
    append(tmp_path / "a.csv", {"café": 1, "b": 2, "c": 3}, **options)
    assert append(tmp_path / "a.csv", {"c": 6, "café": 4}, **options) == ["café;b;c", "1;2;3", "4;;6"]


def test_titles_of_columns_are_matched_as_they_were_written(tmp_path):
    options = {"exporter": SafeCsvItemExporter, "fields_to_export": {"a": "=A", "b": "B"}}
    append(tmp_path / "a.csv", {"a": 1, "b": 2}, **options)
    assert append(tmp_path / "a.csv", {"b": 4, "a": 3}, **options) == ["'=A,B", "1,2", "3,4"]


def test_a_field_that_the_header_lacks_is_not_lost(tmp_path, caplog):
    append(tmp_path / "a.csv", {"a": 1})
    assert append(tmp_path / "a.csv", {"a": 2, "b": 3}) == ["a", "1", "a,b", "2,3"]
    assert "a.csv has no column for b" in caplog.text


def test_a_feed_with_no_header_gets_none(tmp_path, caplog):
    append(tmp_path / "a.csv", {"a": 1}, include_headers_line=False)
    assert append(tmp_path / "a.csv", {"a": 2}, include_headers_line=False) == ["1", "2"]
    assert caplog.text == ""
