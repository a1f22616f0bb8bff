from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from .reading import read, rows

FOURTH_OF_MARCH_2020 = """
2020-03-04 | 2020/3/4 | 2020.03.04 | 2020. 3. 4. | 20200304 | 20200304T103000Z | 2020-03-04T23:30:00-08:00
2020-03-04 10:30:15.123 | 2020 03 04 | ２０２０／０３／０４ | ٢٠٢٠/٠٣/٠٤
Order 123 of 2020-03-04 | 2020-03-04 10.10.30
March 4, 2020 | Mar 4 2020 | Mar. 4th, 2020 | 4 March 2020 | 4th of March, 2020 | MARCH 04 2020 | 04MAR2020
4-Mar-20 | 4 Mar '20 | Mar 4 '20 | Mar-04-20 | 2020-Mar-04 | 04/Mar/2020:10:30:00 +0000 | March the 4th, 2020
Wed, 04 Mar 2020 10:30:00 GMT | Wed Mar 04 10:30:00 +0000 2020 | Wed Mar 4 10:30:00 PST 2020
Posted on March 4, 2020 by Ann | March 4, 2020 · 5 min read | 10:30 PM, March 4, 2020 | March 4, 2020 at 5pm
March 4, 2020 - 10:30 | 4 March 2020, 9:00-17:00 | 4. März 2020 | Mittwoch, 4. März 2020 um 10.30 Uhr
4 Marz 2020 | 4 mars 2020 | le 4 mars 2020 à 10h30 | 4 de marzo de 2020 | miércoles, 4 de marzo del 2020
4 de março de 2020 | 4 de març de 2020 | 4 marzo 2020 | 4 maart 2020 | 4 mrt. 2020 | den 4 mars 2020
4. marts 2020 | 4. maaliskuuta 2020 | 4. märts 2020 | 2020. gada 4. marts | 2020 m. kovo 4 d. | 4 marca 2020
4 III 2020 | 4. března 2020 | 4. marca 2020 | 4. ožujka 2020. | 2020. március 4. | 4 martie 2020 | 4 Mart 2020
4 Μαρτίου 2020 | 4 марта 2020 г. | 4-го марта 2020 года | 4 березня 2020 р. | 4 март 2020 г. | 4. март 2020.
4 მარტი, 2020 | 4 մարտի, 2020 թ. | 4 במרץ 2020 | ٤ مارس ٢٠٢٠ | 4 آذار 2020 | ۴ مارس ۲۰۲۰ | 4 مارچ، 2020
4 मार्च 2020 | ४ मार्च, २०२० | ৪ মার্চ, ২০২০ | 4 மார்ச், 2020 | 4 มีนาคม 2563 | 4 มี.ค. 2563 | 4 มีนาคม พ.ศ. 2563
4 มีนาคม ค.ศ. 2020 | 4 Maret 2020 | 4 Mac 2020 | Marso 4, 2020 | 4 Machi 2020 | ngày 4 tháng 3 năm 2020
4 thg 3, 2020 | 2020年3月4日 | 2020年03月04日(水) 10:30 | 令和2年3月4日 | 民國109年3月4日 | 2020 年 3 月 4 号
2020년 3월 4일 | <span hidden>1 May 1999</span>4 March 2020 | March 4<sup>th</sup>, 2020
<div>Mar</div><div>4</div><div>2020</div> | <b class="sr-only">5 days ago</b> 2020-03-04
"""
SPELLINGS = [text for line in FOURTH_OF_MARCH_2020.strip().splitlines() for text in line.split(" | ")]
REFUSED = rows("""
03 04 2020 => ambiguous
Fr.03.04.2020 => ambiguous
May 12-14 => not a whole date
May 12, 14 => not a whole date
12 May 14:30 => not a whole date
12 May, 14 comments => not a whole date
Monday => not a whole date
10:30 => not a whole date
2020 => not a whole date
30+ days ago => not a whole date
May 12-14, 2020 => refused
12-14 May 2020 => more than one day
12.-14.05.2020 => more than one day
30 May - 2 June 2020 => more than one day
2020-05-12 to 2020-05-14 => more than one day
2020年5月12日~14日 => more than one day
12 Mar 2020 - 14 Mar => more than one day
March 12, 2020 to March 14 => more than one day
0 min => a length of time
31 February 2020 => no such day
2020-02-30 => no such day
4 listopada 2020 => languages disagree
30 min => a length of time
3 days => a length of time
2 months ago => names a month
last month => names a month
1402/07/17 => not be Gregorian
09/10/2566 => not be Gregorian
9 ต.ค. 66 => not be Gregorian
H30.12.25 => not be Gregorian
112年10月9日 => not be Gregorian
२०८०/०६/२२ => not be Gregorian
17 مهر 1402 => refused
""")


@pytest.mark.parametrize("written", SPELLINGS)
def test_read(written):
    assert read("date", written) == "2020-03-04"


@pytest.mark.parametrize(("written", "cause"), REFUSED)
def test_refused(written, cause):
    assert cause in read("date", written)


@pytest.mark.parametrize(
    ("written", "days"),
    [
        ("Today", 0),
        ("Yesterday at 10:30", -1),
        ("3 days ago", -3),
        ("vor 3 Tagen", -3),
        ("in 2 days", 2),
        ("2 weeks ago", -14),
    ],
)
def test_a_relative_day_goes_by_the_clock(written, days):
    before, found, after = date.today(), read("date", written), date.today()
    assert found in {str(today + timedelta(days)) for today in (before, after)}


def test_a_named_language_settles_a_month():
    assert read("date:pl", "4 listopada 2020") == "2020-11-04"
    assert read("date:dmy,hr", "4. listopada 2020.") == "2020-10-04"


def test_a_timestamp():
    assert read("date", "1583323200000") == str(date.fromtimestamp(1583323200))


MONTHS = [
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
    "ene feb mar abr may jun jul ago sep oct nov dic",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
    "sij velj ožu tra svi lip srp kol ruj lis stu pro",
]


@given(st.dates(date(1970, 1, 1), date(2049, 12, 31)), st.sampled_from(["dmy", "mdy", "ymd"]), st.data())
def test_a_rendered_date_is_read_right_or_refused(day, order, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    names_order = pick(True, False)
    # A short year comes first only where the order says so.
    year = pick(str(day.year), f"{day:%y}") if names_order or order != "ymd" else str(day.year)
    month = pick(str(day.month), f"{day:%m}", pick(*MONTHS).split()[day.month - 1])
    parts = {"y": year, "m": month, "d": pick(str(day.day), f"{day:%d}")}
    text = pick("/", "-", ".", ". ", " ").join(parts[letter] for letter in order)
    text = pick("", "Posted ", "Fr.", "10:30 ") + text + pick("", " 10:30", ", 9:05 pm", " by Ann")
    found = read(f"date:{order}" if names_order else "date", text)
    assert found.startswith("refused") or found == str(day)
