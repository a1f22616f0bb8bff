"""Stretches that are kept in blocks give the same gaps as one list of them."""

import random

import pytest

from scrapy_templates.markup import Stretches
from scrapy_templates.template.engine.python import barren


@pytest.mark.parametrize("seed", range(5))
def test_blocks_give_the_gaps_of_one_list(seed, monkeypatch):
    monkeypatch.setattr(barren, "LONGEST_BLOCK", 4)
    chance, in_blocks, in_one_list = random.Random(seed), barren.Barren(Stretches()), Stretches()
    for _ in range(200):
        start = chance.randrange(1000)
        end = start + chance.choice([0, 1, 2, 3, 5, 60])
        in_blocks.add(start, end)
        in_one_list.add(start, end)
        for start in chance.sample(range(1000), 20):
            end = start + chance.randrange(200)
            assert in_blocks.next_gap(start, end) == in_one_list.next_gap(start, end)
