"""The job board's vacancies: any number of them, the same on every run."""

from dataclasses import dataclass
from datetime import date, timedelta

TITLES = ["Joiner", "Upholsterer", "Café fitter", "French polisher", "Sawyer", "Wood turner", "Van driver"]
COMPANIES = ["Plank & Peg", "Müller Möbel", "O'Dowel Ltd", "Mortise Bros"]
LOCATIONS = ["Leeds", "York", "Bristol", "Ynys Môn", "Glasgow"]


@dataclass(frozen=True)
class Vacancy:
    number: int
    title: str
    company: str
    location: str
    pay: int | None
    posted: date


def vacancies(size: int = 23) -> list[Vacancy]:
    return [vacancy(index) for index in range(size)]


def vacancy(index: int) -> Vacancy:
    return Vacancy(
        number=501 + index,
        title=TITLES[index % len(TITLES)],
        company=COMPANIES[index % len(COMPANIES)],
        location=LOCATIONS[index % len(LOCATIONS)],
        pay=None if index % 6 == 2 else 21_000 + index * 7 % 19 * 750,
        posted=date(2024, 6, 28) - timedelta(days=index % 365),
    )
