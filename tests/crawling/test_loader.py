import pytest
from itemloaders.processors import TakeFirst
from scrapy.http import HtmlResponse

from scrapy_templates import Frame, Template, TemplateLoader, TemplatesError

PAGE = b"""<base href="/shop/"><h1>Trees</h1>
<ul><li><a href="oak">Oak</a></li></ul><ol><li><a href="elm">Elm</a><b>3</b></li></ol>"""
ROW = '<li><a href="${url|url}">${name}</a><optional><b>${stock|int}</b></optional></li>'
OAK = {"url": "https://trees.example/shop/oak", "name": "Oak"}
ELM = {"url": "https://trees.example/shop/elm", "name": "Elm", "stock": 3}


class First(TemplateLoader):
    default_output_processor = TakeFirst()


@pytest.fixture
def response():
    return HtmlResponse("https://trees.example/", body=PAGE)


def test_add_template_collects_every_match_beside_add_css(response):
    loader = (
        TemplateLoader(response=response).add_template(Template("<a>${name}</a>")).add_css("kind", "h1::text")
    )
    assert loader.load_item() == {"name": ["Oak", "Elm"], "kind": ["Trees"]}


def test_a_nested_loader_reads_only_its_part_of_the_page(response):
    loader = First(response=response)
    loader.nested_css("ol").add_template(ROW)
    assert loader.load_item() == ELM


def test_each_keeps_records_apart_even_when_given_an_item(response):
    loaders = First.each(ROW, response=response, item={"shop": "north"})
    items = [loader.add_css("kind", "h1::text").load_item() for loader in loaders]
    assert items == [{"shop": "north", "kind": "Trees", **tree} for tree in (OAK, ELM)]


def test_a_frame_serves_as_a_template_does(response):
    rows = ["HIT*", [["TAG", "li", [["A", "url", "name"], ["TAG", "b", "stock|int"]]]]]
    assert First(response=response).add_frame(["HTML", [rows, ["BOGUS", 1]]]).load_item() == ELM
    assert [loader.load_item() for loader in First.each(Frame(["HTML", [rows]]), response)] == [OAK, ELM]
    with pytest.raises(TemplatesError, match='not text or a file name: "row.json"'):
        First(response=response).add_frame("row.json")


def test_a_loader_without_a_page_says_so():
    with pytest.raises(TemplatesError, match="give it response= or selector="):
        TemplateLoader().add_template(ROW)


def test_a_file_name_is_not_taken_for_a_source(response):
    with pytest.raises(TemplatesError, match='not a file name: "row.html"'):
        TemplateLoader.each("row.html", response=response)
