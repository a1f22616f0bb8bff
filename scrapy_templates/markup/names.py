"""What HTML says about elements, by name."""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# These hold no tags and no entities, and their text is not part of the page's text.
RAW_TEXT = _names("script style")
# These hold no tags either, but their text is part of the page's text.
SHOWN_TEXT = _names("title textarea xmp")
TEXT_ONLY = RAW_TEXT | SHOWN_TEXT
# These have no content and no end tag.
VOID = _names("area base basefont br col embed frame hr img input link meta param source track wbr")
# Their tags put no space between words.
INLINE = _names(
    "a abbr acronym b bdi bdo big blink cite code data del dfn em font i ins kbd label mark nobr q s samp "
    "small span strike strong sub sup time tt u var wbr"
)
# Their tags end a line of text, and an unclosed paragraph.
BLOCK = _names(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav ol p "
    "pre section summary table tbody td tfoot th thead tr ul"
)
CELLS = _names("td th dt dd")
HEADINGS = _names("h1 h2 h3 h4 h5 h6")
# An inline element does not reach from one of these into the next, whatever its end tag says.
ITEMS = CELLS | _names("li tr")
_OTHERS = _names(
    "audio button canvas colgroup datalist frameset iframe map meter noframes noscript object optgroup "
    "option output picture progress rp rt ruby search select slot template video"
)
HTML_ELEMENTS = TEXT_ONLY | VOID | INLINE | BLOCK | _OTHERS
