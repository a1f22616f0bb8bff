"""The shop's products: any number of them, the same on every run."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

MATERIALS = ["Oak", "Walnut", "Birch", "Ash & steel", "Cherry"]
KINDS = [
    ("desk", "office", 249),
    ("café table", "kitchen", 129),
    ("bookcase", "storage", 185),
    ("stool", "kitchen", 39),
    ("wardrobe", "bedroom", 1090),
    ("bench", "hall", 95),
    ('24" shelf', "storage", 19),
]


@dataclass(frozen=True)
class Product:
    sku: str
    name: str
    description: str
    price: Decimal
    old_price: Decimal | None
    tags: list[str]
    material: str
    weight_kg: float | None
    stock: int
    added: date


def catalogue(size: int = 20) -> list[Product]:
    return [product(index) for index in range(size)]


def product(index: int) -> Product:
    """Some products lack an old price, tags or a weight, as on a real site."""
    material = MATERIALS[index % len(MATERIALS)]
    kind, room, base_price = KINDS[index % len(KINDS)]
    price = base_price + index % 11 * Decimal("2.50")
    return Product(
        sku=f"PP-{1001 + index}",
        name=f"{material} {kind}",
        description=f"A plain {kind} in {material.lower()}, finished with oil and delivered flat.",
        price=price,
        old_price=price + 20 if index % 3 == 0 else None,
        tags=[[room, "bestseller"], [room], [], [room, "new", "limited"]][index % 4],
        material=material,
        weight_kg=None if index % 6 == 1 else base_price // 20 + 1.5,
        stock=(index + 1) * 7 % 13,
        added=date(2024, 3, 1) + timedelta(days=index * 9 % 365),
    )
