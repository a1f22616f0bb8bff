"""Filters for what a job board cannot filter itself."""

from decimal import Decimal

from example.items import Job


def pays_enough(job: Job, rate: Decimal) -> bool:
    return job.pay is not None and job.pay >= rate


def is_in(job: Job, locations: list[str]) -> bool:
    return f"CA-{job.location}".casefold() in map(str.casefold, locations)
