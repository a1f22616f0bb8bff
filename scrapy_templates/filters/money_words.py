"""The marks and words that stand around an amount of money."""

import re
from collections.abc import Iterable

# Letters of scripts that put spaces between words: Latin, Greek, Cyrillic, Armenian, Hebrew, Arabic, Indic.
LETTER = r"[A-Za-zÀ-ÖØ-öø-ɏͰ-֎א-תء-يٮ-ۓऀ-෿Ḁ-ỿ]"

_SYMBOLS = "$£¤¥֏؋৳฿៛₠-\u20cf﷼﹩￡￥￦"
# ISO 4217 codes, some that the euro and others replaced, and common unofficial ones.
_CODES = """
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BYR BZD
    CAD CDF CHF CLP CNY COP CRC CUC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD
    GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT
    LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD
    OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP
    SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VEF VES VND VUV WST XAF XCD XOF XPF YER ZAR
    ZMW ZWG ZWL DEM FRF ITL ESP NLG ATS SKK EEK LTL LVL RUR RMB NTD NIS CFA FCFA BTC ETH USDT
    KD BD RO JD DT LD SR QR DA DM KM RM LE
"""
# These are also letters of sizes and models, so they count only before a number and in capitals.
_LETTERS_BEFORE = "R Q S/ S/. B/."
_NAMES = """
    usd eur gbp chf pln czk huf sek nok dkk ron rub uah inr jpy cny rmb aed sar vnd vnđ idr brl mxn cad aud
    dollar dollars dólar dólares euro euros eura eurot euroa pound pounds peso pesos real reais soles franc
    francs franken fr sfr kr kroner kronor kč kc zł zl złotych ft forint lei leu lek lekë kn din tl lira
    manat so'm rs rupee rupees tk taka rp rupiah baht đ đồng yen yuan won rand naira ksh ush tsh birr dh dhs
    dirham dirhams dinar dinars riyal riyals bs gs ευρώ р руб рубль рубля рублей евро грн гривень лв лева
    дин ден тг тенге сом сум դրամ դր ლარი ש"ח ש״ח שקל שקלים ريال ریال
    درهم دينار جنيه ليرة دولار يورو تومان روپے
    ر.س د.إ د.ك د.ب د.أ د.ا ر.ع ر.ق ج.م د.م د.ج د.ت د.ل د.ع ل.ل ل.س रु रू नेरू रुपये रुपए টাকা ரூ රු บาท
    円 元 圓 块 美元 日元 港元 欧元 人民币 ドル ユーロ 원 달러
"""
# Currencies that are also everyday words, as in "TOP 10" and "2 pounds for $5".
ALSO_WORDS = frozenset(["ALL", "TOP", "TRY", "CUP", "pound", "pounds", "ft", "real", "won"])
# Currencies with three or more decimals, in which 1.250 is one and a quarter.
FINELY_DIVIDED = frozenset(
    "KWD KD BHD BD OMR RO JOD JD TND DT LYD LD BTC ETH ₿ د.ك د.ب د.أ د.ا ر.ع د.ت د.ل دينار".split()  # noqa: SIM905
)
RUPEES = frozenset(["₹", "₨", "RS", "INR", "PKR", "NPR", "LKR", "रु", "रू"])

_SCALE_WORDS = {
    2: "百 백",
    3: "k thousand tsd tys tis тыс тысяч тис хил bin rb ribu nghìn ngàn mil "
    "ألف الف آلاف هزار हज़ार हजार พัน 千 천",
    4: "万 萬 만 หมื่น",
    5: "lakh lakhs lac lacs l लाख লাখ แสน 十万",
    6: "m mm mn mln mio mill million millions millionen millón millones milhão milhões mi milione milioni "
    "miljoen miljoner milion milionów milyon millió млн миллион миллиона миллионов juta jt triệu tr مليون "
    "ملايين میلیون מיליון ล้าน 百万 百萬 백만",
    7: "crore crores cr करोड़ কোটি 千万 千萬 천만",
    8: "億 亿 억",
    9: "b bn billion billions mrd md mld milliard milliards milliarde milliarden miliardo miliardi miljard "
    "bilhão bilhões milyar miliar млрд tỷ tỉ مليار میلیارد",
    12: "tn trillion billionen трлн triliun 兆 조 万亿",
}
# For each scale word, the power of ten that it stands for.
SCALES = {word: power for power, words in _SCALE_WORDS.items() for word in words.split()}

FREE = frozenset(
    """free gratis grátis gratuit gratuite gratuito gratuita kostenlos zdarma darmowe ingyenes ücretsiz
    бесплатно безкоштовно δωρεάν مجاني مجانا חינם ฟรี 無料 免费 免費 무료""".split()  # noqa: SIM905
)
MEASURES = r"(?:[km]?g|[mcd]?l|ltr|lbs?|oz|gal|[ckm]?m|[kmgt]b|k?wh?|mah|pcs?|pk|ct|h|x|кг|г|мл|л|шт)"
# Words that follow a price rather than a count.
AFTER_A_PRICE = "each ea per only net netto brutto gross inc incl inkl including ex exc excl plus ttc ht vat"


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these words."""
    return "(?:{})".format("|".join(map(re.escape, sorted(words, key=len, reverse=True))))


def whole_word(words: Iterable[str]) -> str:
    """A pattern for one of these words, in any letter case, that is not a part of a longer word."""
    spaced = [word for word in words if re.match(LETTER, word)]
    unspaced = [word for word in words if word not in spaced]
    pattern = rf"(?<!{LETTER})(?i:{any_of(spaced)})(?!{LETTER})"
    return f"(?:{pattern}|{any_of(unspaced)})" if unspaced else pattern


_CODE = rf"(?<!{LETTER}){any_of(_CODES.split())}(?!{LETTER})"
_SYMBOL = rf"(?:(?<!{LETTER})[A-Z]{{1,3}})?[{_SYMBOLS}]"
CURRENCY = rf"(?:(?:{_CODE} ?)?{_SYMBOL}|{_CODE}|{whole_word(_NAMES.split())})"
CURRENCY_BEFORE = rf"(?:{CURRENCY}(?:(?<={LETTER})\.)?|(?<![\w.]){any_of(_LETTERS_BEFORE.split())})"
