from dataclasses import dataclass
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
