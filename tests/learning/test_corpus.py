from random import Random

import pytest

from scrapy_templates import classify, infer
from scrapy_templates.learning.page.tree import bare
from tests.support.corpus import CORPUS, needs_corpus, pages_of

pytestmark = needs_corpus


@pytest.mark.parametrize("site", ["books-toscrape", "quotes-toscrape", "pcs-team-ranking"])
@pytest.mark.slow
def test_every_true_field_is_an_inferred_column(site):
    pages = pages_of(f"lists/{site}")
    template = infer([pages[0][0]], records=True)
    for text, truth in pages:
        records = template.extract(text)
        columns = [[bare(record[field]) for record in records] for field in template.fields]
        for field in truth["records"][0]:
            assert [bare(record[field]) for record in truth["records"]] in columns


@pytest.mark.slow
def test_a_shuffled_mix_of_ten_sites_is_sorted():
    random = Random(1)
    sites = random.sample(sorted(each.name for each in (CORPUS / "detail").iterdir()), 10)
    mix = [(site, text) for site in sites for text, _ in pages_of(f"detail/{site}")[:3]]
    random.shuffle(mix)
    groups = classify([text for _, text in mix])
    assert sorted([mix[index][0] for index in group] for group in groups) == sorted(
        [site] * 3 for site in sites
    )
