from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal


@dataclass
class Product:
    name: str | None
    old_price: Decimal | None
    price: Decimal | None
    description: str | None
    tags: list[str]
    sku: str | None
    material: str | None
    weight_kg: float | None
    stock: int | None
    added: date | None


@dataclass
class JobQuery:
    """What every job board is asked."""

    skills: str | None = None
    locations: list[str] = field(default_factory=list)
    payrate: Decimal | None = None


@dataclass
class Job:
    """What every job board answers."""

    title: str
    company: str
    location: str
    pay: Decimal | None
    url: str
    source: str
