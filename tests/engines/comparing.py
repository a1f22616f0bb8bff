"""Everything that can be seen of a template's run on a page, compared between the two engines."""

from functools import partial
from os.path import commonprefix

from scrapy.http import HtmlResponse

from scrapy_templates import TemplatesError
from scrapy_templates.markup import Page
from scrapy_templates.template import engine
from tests.support.engines import using

URL = "https://shop.example/list/"


def as_response(text, url=URL, encoding="utf-8"):
    """A response whose text has not been decoded yet. What the encoding lacks is written as an entity."""
    return HtmlResponse(url, body=text.encode(encoding, "xmlcharrefreplace"), encoding=encoding)


def at_the_seam(template, page, start=0, end=None):
    """What an engine itself gives for a range of a ``Page``: matches, near misses and stalls."""
    end = len(page.text) if end is None else end
    begin = partial(engine.search, template._program, page, start, end, shortcuts=False)
    search = begin()
    matches = [
        (match.start, match.end, list(match.taken), match.whole_page, match.only_reports)
        for match in search.matches()
    ]
    return {"matches": matches, "near misses": list(search.misses), "stalls": begin().stalls()}


def for_users(template, new_page, url):
    """What a crawl, the picker and users' own code get. Each call has a page that nothing has read yet."""
    seen = {"records": template.extract(new_page(), url), "first record": template.first(new_page(), url)}
    for spans in (False, True):
        result = template.run(new_page(), url, spans=spans)
        seen[f"run with spans={spans}"] = result.hits, result.refusals, [miss.start for miss in result.misses]
    return seen


def assert_same(look, context):
    """Call ``look`` with each engine. It returns named results, or raises one of our own errors."""
    with using("python"):
        expected = _outcome(look)
    with using("rust"):
        actual = _outcome(look)
    for name in {**expected, **actual}:
        # As text, so that the order of fields and the types of values count too.
        python, rust = repr(expected.get(name)), repr(actual.get(name))
        if python != rust:
            start = max(0, len(commonprefix([python, rust])) - 200)
            shown = slice(start, start + 500)
            raise AssertionError(f"{name} of {context}\npython: {python[shown]}\nrust:   {rust[shown]}")
    return expected


def _outcome(look):
    try:
        return look()
    except TemplatesError as error:
        return {"error": error}


def assert_agree(template, text, url=URL, encodings=("utf-8",), context=None):
    """Compare the engines on a page as a str, and as a response in each encoding. Return its records."""
    context = context or f"{str(template)!r} on {text!r}"
    forms = {"a str": lambda: text}
    forms |= {f"{each} bytes": partial(as_response, text, url or URL, each) for each in encodings}
    outcomes = []
    for form, new_page in forms.items():
        look = partial(_everything, template, new_page, url)
        outcomes.append(assert_same(look, f"{context}, from {form}"))
    return outcomes[0].get("records")


def _everything(template, new_page, url):
    return at_the_seam(template, template.markup_of(Page(new_page(), url))) | for_users(
        template, new_page, url
    )


def assert_agree_between(template, text, start, end):
    """Compare the engines on a range of a page."""
    context = f"{str(template)!r} on {text!r} from {start} to {end}"
    assert_same(lambda: at_the_seam(template, Page(text), start, end), context)
