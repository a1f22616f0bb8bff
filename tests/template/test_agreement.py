"""The fast matcher gives what the plain one gives."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates import Template, TemplateSyntaxError
from scrapy_templates.markup import document, ends
from scrapy_templates.template import matcher, reader, shortcut

from . import generated
from .plain import PlainMatcher

# Thresholds low enough for small pages to take the paths that large ones take.
EAGER = [
    (document, "_STRIDE", 16),
    (document, "_LOOK_AHEAD", 4),
    (ends, "_WORTH_REMEMBERING", 0),
    (matcher, "WORTH_REMEMBERING", 0),
    (reader, "READINGS", -1),
    (reader, "SHORT", 2),
    (shortcut, "USES_BEFORE_COMPILING", 0),
]


def compare(seed):
    random = Random(seed)
    names = random.sample(generated.NAMES, random.choice([2, 3, 4]))
    source = generated.TemplateWriter(random, names).template()
    try:
        template = Template(source)
    except TemplateSyntaxError:
        return
    for sloppiness in (0, 0, 0.1, 0.3) * 4:
        page = generated.page(random, names, sloppiness)
        if len(page) < 900:
            fast, plain = template.extract(page), PlainMatcher(source, page).extract()
            assert [list(each.items()) for each in fast] == [list(each.items()) for each in plain], (
                source,
                page,
            )


@pytest.mark.parametrize("thresholds", [[], EAGER], ids=["usual", "eager"])
@given(seed=st.integers(0, 2**32))
def test_the_matchers_agree(thresholds, seed):
    with pytest.MonkeyPatch.context() as patch:
        for threshold in thresholds:
            patch.setattr(*threshold)
        compare(seed)
