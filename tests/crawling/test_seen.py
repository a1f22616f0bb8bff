from scrapy_templates.crawling.seen import Digests, digest


def test_digests_are_kept_as_their_number_grows():
    kept, keys = Digests(), [digest(number) for number in range(70_000)]
    assert all(map(kept.add, keys))
    assert not any(map(kept.add, keys))
    assert not any(digest(-number) in kept for number in range(1, 10_000))
