from scrapy_templates.clues import Link
from scrapy_templates.clues.store import Lease, Outcome, StoredClue

ANN, BOB = Lease("book", "ann", 60), Lease("book", "bob", 60)


def clue(name, *merges, theme="book"):
    url = f"https://shop.example/{name}"
    return StoredClue(url, theme, "https://shop.example/", Link(url), list(merges))


def work(store, status="done", count=10_000, lease=ANN):
    taken = store.take(lease, count)
    store.finish(lease, [Outcome(ticket, status) for ticket, _ in taken])
    return [each.clue for each in taken]
