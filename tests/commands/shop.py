"""Pages to learn from."""

import gzip


def product(title, price, *tags):
    items = "".join(f'<li class="tag">{tag}</li>' for tag in tags)
    return (
        f'<html><body><div class="product"><h1>{title}</h1><p class="price">{price}</p>'
        f'<ul class="tags">{items}</ul></div></body></html>'
    )


def listing(*names):
    rows = "".join(
        f'<tr class="row"><td class="name">{name}</td><td class="code">{name[::-1]}7</td></tr>'
        for name in names
    )
    return f'<html><body><main><table id="stock">{rows}</table></main></body></html>'


DESK = product("Oak desk", "120,50", "wood", "office")
STOOL = product("Café stool", "35,00", "seating", "bar", "tall")
UNSEEN = product("Lamp", "9,99", "light", "brass")
FILES = {
    "saved/desk.html": DESK,
    "saved/stool.html.gz": gzip.compress(STOOL.encode()),
    "saved/notes.txt": "Not a page",
    "list.html": listing("Pen", "Ink", "Paper", "Glue"),
    "list=2.html": listing("Tape", "Clip", "Ruler"),
    "logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "cut.html.gz": gzip.compress(DESK.encode())[:30],
    "blank.html": "",
}
