"""A drawing of each product, in the colour of its wood."""

from demo_site.catalogue import Product

# For each material: the colours of the wood, of the wood in shadow, and of the wall behind it.
COLOURS = {
    "Oak": ("#cf9f62", "#a97a42", "#e9eee6"),
    "Walnut": ("#7d5539", "#5a3b27", "#f3e9dc"),
    "Birch": ("#e6c998", "#c2a06c", "#dfe8ec"),
    "Ash & steel": ("#d3bc9a", "#474c52", "#f1e6e1"),
    "Cherry": ("#b0603c", "#85442a", "#ece9e0"),
}
# For each kind, SVG paths: the parts in shadow, the parts in the light, and what lies on top of them.
SHAPES = {
    "desk": (
        "M34 50h6l-2 46h-4zM120 50h6v46h-4zM38 50h84v13H38z",
        "M28 45h104v6H28zM43 53h35v8H43zM82 53h35v8H82z",
        "M104 43h14v2h-14zM110 27h2v17h-2zM106 17h10l4 11h-18zM42 41h22v4H42zM57 56h7v2h-7zM96 56h7v2h-7z",
    ),
    "café table": (
        "M77 48h6v38l17 8v2H60v-2l17-8z",
        "M46 44h68q0 7-8 7H54q-8 0-8-7z",
        "M62 36h10l-1 8h-8zM90 25h4v6q7 7 2 13h-8q-5-6 2-13z",
    ),
    "bookcase": (
        "M54 14h52v82H54z",
        "M51 12h58v84h-4v-4H55v4h-4zM55 16v22h50V16zM55 41v22h50V41zM55 66v22h50V66z",
        "M58 22h4v16h-4zM63 24h5v14h-5zM69 21h3v17h-3zM84 59h18v4H84zM86 54h15v4H86zM59 74h20v14H59z",
    ),
    "stool": (
        "M66 44h5L61 96h-4zM89 44h5l9 52h-4zM63 74h34v3H63zM78 44h4v48h-4z",
        "M63 37h34q4 0 4 4t-4 4H63q-4 0-4-4t4-4z",
        "M63 37q0-5 6-5h22q6 0 6 5z",
    ),
    "wardrobe": (
        "M50 8h60v4h-2v79h-3v5h-4v-5H59v5h-4v-5h-3V12h-2z",
        "M55 14h24v59H55zM81 14h24v59H81zM55 76h50v12H55z",
        "M75 39h2v11h-2zM83 39h2v11h-2zM74 81h12v2H74z",
    ),
    "bench": (
        "M38 38h4v58h-4zM118 38h4v58h-4zM42 83h76v3H42z",
        "M30 67h100v6H30zM34 41h92v6H34zM34 52h92v6H34z",
        "M92 49q10 2 20 0q-2 9 0 18H92q2-9 0-18z",
    ),
    '24" shelf': (
        "M50 57h4v14l12-14h4L54 76h-4zM110 57h-4v14L94 57h-4l16 19h4z",
        "M36 52h88v6H36z",
        "M48 32h5v20h-5zM54 35h6v17h-6zM61 31h4v21h-4zM102 33h4v6q8 7 2 13h-8q-6-6 2-13z",
    ),
}


def picture(product: Product) -> str:
    """The text of an SVG file."""
    wood, shadow, wall = COLOURS[product.material]
    back, front, details = SHAPES[product.name.removeprefix(f"{product.material} ")]
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 108">
<path d="M0 0h160v108H0z" fill="{wall}"/><path d="M0 90h160v18H0z" opacity=".06"/>
<path d="{back}" fill="{shadow}"/><path d="{front}" fill="{wood}"/><path d="{details}" fill="#3c6654"/>
</svg>
"""
