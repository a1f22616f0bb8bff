from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates.filters.appearance import Run
from scrapy_templates.filters.prices import read_price, read_price_of_runs

from .reading import read, rows

READ = rows("""
$1,234.56 => 1234.56
US$ 1,234.56 => 1234.56
USD1234.5 => 1234.5
CA$19.99 => 19.99
19,99 $ CA => 19.99
$.99 => 0.99
$0.0035 => 0.0035
£1,299 => 1299
50p => 0.50
99¢ => 0.99
5 dollars and 20 cents => 5.20
10 руб. 50 коп. => 10.50
1.234,56 € => 1234.56
1&nbsp;234,56&nbsp;€ => 1234.56
1\u202f234,56 EUR => 1234.56
€ 1.234,- => 1234
19€99 => 19.99
12,5 euros => 12.5
CHF 1'234.50 => 1234.50
CHF 1’234.– => 1234
Fr. 12.50 => 12.50
CHF-5.00 => -5.00
1 299:- => 1299
kr 1 299,00 => 1299.00
1.299 kr. => 1299
1 299,99zł => 1299.99
12 990 Kč => 12990
4 990 Ft => 4990
1.299,90 lei => 1299.90
12,99 лв. => 12.99
1 299 ₽ => 1299
от 1 500 руб. => 1500
2 499 грн => 2499
1.299,90 TL => 1299.90
%20 ₺80,00 => 80.00
R$ 1.299,90 => 1299.90
R$ 1.299 => 1299
10x de R$ 12,99 => 12.99
$ 1.299.990 => 1299990
S/ 49.90 => 49.90
R 1 299.00 => 1299.00
₦25,000 => 25000
KSh 1,500 => 1500
₹1,23,456.50 => 123456.50
Rs.500/- => 500
Rs. 1,499 => 1499
₹१,२९९ => 1299
৳১,২৫০ => 1250
₹45 Lakh => 4500000
₹1.2 Cr => 12000000
Rp 150.000 => 150000
Rp1,5 jt => 1500000
RM12.90 => 12.90
150.000đ => 150000
2 tỷ 500 triệu => 2500000000
฿1,290 => 1290
๑๒๙ บาท => 129
₱1,299.00 => 1299.00
¥1,280 => 1280
￥１，２８０（税込） => 1280
税込1,280円 => 1280
1億2000万円 => 120000000
3万5000円 => 35000
1.5万元 => 15000
3~5万円 => 30000
12,900원 => 12900
1억 5,000만원 => 150000000
NT$1,290 => 1290
\u200f١٬٢٣٤٫٥٠ ر.س => 1234.50
۱۲۵٬۰۰۰ تومان => 125000
١٫٢٥٠ د.ك => 1.250
AED 1,299 => 1299
KD 1.250 => 1.250
BHD 1,234.500 => 1234.500
₪ 1,299.90 => 1299.90
0.125 BTC => 0.125
$2.5 billion => 2500000000
1,2 Mio. € => 1200000
45 k€ => 45000
2,5 млн руб. => 2500000
3 millones de euros => 3000000
£45-50k => 45000
£45k - £50k => 45000
$900 - $1.2k => 900
10-20 € => 10
from 10 to 20 EUR => 10
Pack of 2 - $5 => 5
TOP 10 $5 => 5
2 pounds for $5 => 5
TRY 100 ($3) => 100
Qty 2 $5.00 => 5.00
3 x 4,99 € => 4.99
12,50 € 3 Stück => 12.50
20 € 15 € => 20
£3.00 (£1.20/kg) => 3.00
£1.20 per 100g => 1.20
$5 100g => 5
$20 100% cotton => 20
$49 12 months => 49
15 € -20% => 15
Save 20% $80 => 80
Was $20 Now $15 => 15
Was $20 => 20
$15 (was $20) => 15
Price: 12.50 => 12.50
1299 each => 1299
−5,00 € => -5.00
$-5 => -5
Gratis! => 0
<s>$20</s> Free => 0
<strike>20</strike>15 => 15
€ <del>20</del> <ins>15</ins> => 15
<del>$20</del> (3 reviews) => 20
<span style="text-decoration: line-through">$20</span> $15 => 15
<span class="price price--old">$20</span><span>$15</span> => 15
<span class="oldPrice">$20</span> $15 => 15
<span class="bold-price">$20</span> $15 => 20
<span class="hover:line-through">$20</span> $15 => 20
<div><del>$20</div>$15 => 15
<span hidden>$20</span>$15 => 15
<span hidden>$20</span> => 20
<span class="hidden md:inline">$20</span> $15 => 20
$1<i style="DISPLAY: none">7</i>299 => 1299
<span class="sr-only">$19.99</span><span aria-hidden="true">$<b>19</b><b>99</b></span> => 19.99
<span>$19</span> <span>99</span><span> now $19.99</span> => 19.99
<sup>$</sup>19<sup>99</sup> => 19.99
$19.<sup>99</sup> => 19.99
$19<sup>.99</sup> => 19.99
19<sup>,99 €</sup> => 19.99
19<sup>€99</sup> => 19.99
19€<sup>99</sup> => 19.99
$19⁹⁹ => 19.99
$19.99<sup>12</sup> => 19.99
$<span class="fraction">1.299</span><span class="cents">90</span> => 1299.90
<div>19</div><div>,99</div><div>€</div> => 19.99
<div>$5</div><div>100 sold</div> => 5
<b>$19.99</b><b>2 left</b> => 19.99
$<!-- -->19<!-- -->99 => 1999
""")
REFUSED = rows("""
30% => holds no price
10-20% => holds no price
3 reviews => holds no price
500 ml => holds no price
PS5 => holds no price
10:30 => holds no price
2020-03-04 => holds no price
Toll free => holds no price
Call 555-1234 => may be a range
Size 10 - 20 € => may be a range
Size 10: 25.00 => several numbers
$3.499 => name the decimal mark
1,799 €/l => name the decimal mark
KWD 1,250 => name the decimal mark
1,250 Mio. € => name the decimal mark
$19 99 => two digits stand apart
19 99 € => two digits stand apart
<b>$5</b><b>3 left</b> => a tag splits its digits
$5 100 pieces => a space in its digits
$1<sup>299</sup> => not cents
$1,23,4 => is not a number
$5 M => may or may not scale
$5 mil => a thousand or a million
1万5 => do not add up
- $5.00 => minus sign
€ 5,00- => minus sign
-Nfk 42.10 => minus sign
2 € 5 => between two numbers
Save $5 on orders over $50 => a saving
""")


@pytest.mark.parametrize(("written", "value"), READ)
def test_read(written, value):
    assert read("price", written) == value


@pytest.mark.parametrize(("written", "cause"), REFUSED)
def test_refused(written, cause):
    assert cause in read("price", written)


def test_a_named_mark_settles_three_digits():
    assert read("price:.", "$3.499") == "3.499"
    assert read("price:,", "$3.499") == "3499"


def test_long_texts():
    assert "too many digits" in read("price", "1" * 40_000)
    assert "longer than 100,000" in read("price", "1 " * 60_000)
    assert "more than 1,000 numbers" in read("price", "1 " * 20_000)
    assert read("price", "word " * 10_000 + "$5") == "5"


@st.composite
def rendered_prices(draw):
    value = Decimal(draw(st.integers(0, 10**9))).scaleb(-draw(st.sampled_from([0, 2])))
    group, point = draw(st.sampled_from([",.", ".,", " ,", "\xa0.", "’.", ("", "."), ("", ",")]))
    raised = draw(st.sampled_from([None, None, "<sup>{}</sup>", "<span>{}</span>", " {}"]))
    whole, _, cents = f"{value:,}".partition(".")
    number = whole.replace(",", group)
    zero = ord(draw(st.sampled_from("000٠०０")))
    if cents:
        number += raised.format(cents) if raised else point + cents
    number = number.translate({ord("0") + digit: zero + digit for digit in range(10)})
    form = draw(st.sampled_from(["${}", "€ {}", "{} €", "{}円", "CHF {}", "{} kr", "Rs. {}", "{} zł", "{}"]))
    price = form.format(number)
    if draw(st.booleans()):
        price, value = f"-{price}", -value
    old = form.format(77)
    before = ["", "Price: ", "-30% ", f"<del>{old}</del> ", f"<i hidden>{old}</i>", "2 for "]
    after = ["", " each", " (3 reviews)", f" <s>{old}</s>", "/month", "<br>100 sold", " 20% off"]
    return draw(st.sampled_from(before)) + price + draw(st.sampled_from(after)), value


@given(rendered_prices())
def test_a_rendered_price_is_read_right_or_refused(rendered):
    markup, value = rendered
    found = read("price", markup)
    assert found.startswith("refused") or Decimal(found) == value


@given(st.sampled_from(["{}", "${}", "£{}", "{} €"]), st.decimals(0, 10**8, places=2), st.sampled_from(".,"))
def test_the_fast_path_agrees_with_the_rules(form, value, point):
    text = form.format(str(abs(value)).replace(".", point))
    assert read_price(text) == read_price_of_runs([Run(text)]) == value


PIECES = [
    *"019 .,'-$€%kMp万²İ/",
    "000",
    "99",
    "<sup>",
    "</sup>",
    "<s>",
    "<b>",
    "<br>",
    " cents",
    " to ",
    "Rs",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_is_read_or_refused_without_an_error(markup):
    found = read("price", f"{markup} .")
    assert found.startswith("refused") or Decimal(found).is_finite()
