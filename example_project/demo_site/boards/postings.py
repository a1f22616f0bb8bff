"""The boards' jobs, the same on every run."""

from collections.abc import Sequence
from dataclasses import dataclass

PAGE_SIZE = 3
TITLES = ["Python developer", "C++ engineer", "Python & SQL analyst", "Café systems tester"]
COMPANIES = ["Plank & Peg", "Müller Möbel", "O'Dowel Ltd", "Mortise Bros", "Tenon Labs"]
CITIES = ["San Jose", "Oakland", "Fresno"]


@dataclass(frozen=True)
class Posting:
    number: int
    title: str
    company: str
    city: str
    rate: int


def postings(first: int) -> list[Posting]:
    return [
        Posting(n, TITLES[n % 4], COMPANIES[n % 5], CITIES[n % 3], 30 + n * 7 % 60)
        for n in range(first, first + 48)
    ]


def matching(jobs: Sequence[Posting], words: str, city: str | None = None) -> list[Posting]:
    return [job for job in jobs if words.casefold() in job.title.casefold() and city in (None, job.city)]


def number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default
