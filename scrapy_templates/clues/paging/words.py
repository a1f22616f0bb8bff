"""What the label of a pager's link says, in many languages."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


class Meaning(Enum):
    """What a label says. If its words say several things, the one listed first here counts."""

    NEXT = auto()
    OLDER = auto()
    # "More", "Continue": a next page only if its URL agrees.
    MORE = auto()
    ARROW = auto()
    # "»" is as often the last page.
    DOUBLE_ARROW = auto()
    # "Previous", "First", "Last": a link of the pager, but not to the next page.
    ELSEWHERE = auto()


def _plain(text: str) -> str:
    """Remove letter case and accents, which sites spell in several ways."""
    text = unicodedata.normalize("NFKD", text.casefold())
    return text if text.isascii() else "".join(c for c in text if not unicodedata.combining(c))


def _any_of(words: str) -> re.Pattern[str]:
    """Compile a pattern for any one of the space-separated words, each itself a pattern."""
    return re.compile("|".join(map(_plain, words.split())))


_NEXT = _any_of(
    r"next nächste[rsn]? naechste weiter vor vorwärts suivante?s? suiv siguientes? sig próxim[oa]s? "
    r"seguintes? successiv[oaie] succ avanti prossim[oaie] següent volgende nästa neste næste "
    r"seuraava(?:lle|t)? næsta następn[aey] dalej další ďalš[ií]a? ďalej následující nasledujúca "
    r"következő tovább următo\w+ înainte sljedeć[aie] sledeć[aie] slijedeća naslednj[aie] naprej "
    r"sonraki ileri järgmine nākamā kitas toliau след следующ\w+ далее дальше вперёд наступн\w+ далі "
    r"следващ\w* напред следећа επόμεν\w+ הבא הבאה التالي التالية بعدی بعد اگلا अगला अगले পরবর্তী "
    r"selanjutnya berikutnya berikut seterusnya tiếp sau susunod (?:หน้า)?(?:ถัดไป|ต่อไป) 下一?[页頁] "
    r"后一?页 後一?頁 次へ? 次の?ページへ? 次の\d+件へ? 次頁 つぎへ 다음(?:페이지)?(?:으?로)? "
)
_OLDER = _any_of(
    r"older ältere anciens antigu[oa]s antig[oa]s vecchi oudere äldre ældre eldre starsze starší "
)
_MORE = _any_of(
    r"more continue forward mehr weitere plus más mais altri meer fler więcej ещё больше 更多 "
    r"もっと見る 더보기 "
)
_ELSEWHERE = _any_of(
    r"prev previous back newer first last zurück vorherige erste letzte précédente?s? première?e? "
    r"dernière? anterior(?:es)? primer[ao]? últim[oa] precedente vorige laatste föregående sista "
    r"poprzednia ostatnia předchozí poslední назад предыдущ\w+ последн\w+ конец önceki 上一?[页頁] "
    r"[尾末][页頁] 前へ 最後へ? 이전 마지막 "
)
# Words that may stand beside those. A single "post" or "article" is not: that is no page of a list.
_FILLER = _any_of(
    r"\d+ go to the of show view see load pages? results?|set entries posts articles items products "
    r"records stories listings jobs matches news comments reviews seiten? zur die ergebnisse beiträge "
    r"einträge laden anzeigen la à aller voir de résultats páginas? pagine pàgina ir al alla vai para "
    r"ver cargar resultados entradas risultati articoli naar berichten sidan? side sivu(?:lle)? strona "
    r"stron[ay] wpisy stran[ay] stránka stranica oldal sayfa leht lapa puslapis страниц\w+ на записи "
    r"показать сторінка σελίδα ה?עמוד ל?דף ال?صفحة صفحة صفحه halaman trang theo kế पृष्ठ पेज 페이지 "
)
_MEANINGS = [
    (_NEXT, Meaning.NEXT),
    (_OLDER, Meaning.OLDER),
    (_MORE, Meaning.MORE),
    (_ELSEWHERE, Meaning.ELSEWHERE),
]
_SEPARATORS = re.compile(r"[\s!-/:-@\[-`{-~«»‹›←-⇿…·•▶►▸➔-➾❯〉⟩⟶≫\ue000-\uf8ff]+")
_ARROW = re.compile(r"[\[(\s-]*[>›→▶►▸➔-➾❯〉⟩⟶⇒⇨][\])\s]*")
_DOUBLE_ARROW = re.compile(r"[\[(\s]*(?:[»≫]|[>›] ?[>›]+)[\])\s]*")
# Icon fonts draw these words as arrows.
_ICON_NAME = re.compile(r"(?:navigate_next|(?:chevron|keyboard_arrow|arrow)_(?:right|forward)\w*)")
LONGEST_LABEL = 60


@lru_cache(maxsize=1024)
def meaning_of(label: str) -> Meaning | None:
    """Return what a label says, or ``None`` if it has a word that no pager uses."""
    if not label or len(label) > LONGEST_LABEL:
        return None
    label = _ICON_NAME.sub(">", _plain(label))
    if _ARROW.fullmatch(label):
        return Meaning.ARROW
    if _DOUBLE_ARROW.fullmatch(label):
        return Meaning.DOUBLE_ARROW
    meanings = set()
    for word in _SEPARATORS.split(label):
        if word and not _FILLER.fullmatch(word):
            meaning = _meaning_of_word(word)
            if meaning is None:
                return None
            meanings.add(meaning)
    if Meaning.ELSEWHERE in meanings and len(meanings) > 1:
        return None
    return min(meanings, key=lambda meaning: meaning.value, default=None)


def _meaning_of_word(word: str) -> Meaning | None:
    for pattern, meaning in _MEANINGS:
        if pattern.fullmatch(word):
            return meaning
    return None
