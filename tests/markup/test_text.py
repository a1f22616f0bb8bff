from hypothesis import given
from hypothesis import strategies as st

from scrapy_templates.markup.text import pieces, written_text

PIECES = """
    <b> </B> <p> <br/> <sup> <script> <script/> </script> </script <STYLE> </style> <a x=" <a x=' y=z " ' > <
    <!-- --> <!doctype <![CDATA[ ]]> &am p; &amp; 1 x <textarea> </textarea> <xmp> </xmp>
"""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "<a "]), max_size=8).map("".join))
def test_splitting_at_simple_tags_gives_the_text_that_tokenising_does(markup):
    assert written_text(markup) == "".join(piece for piece, _ in pieces(markup))
