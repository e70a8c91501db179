"""Splits English and Chinese policy text into the sentences that a summary is made of, and counts words."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
HAN_PER_WORD = 1.5
LONGEST_WORDS = 80  # longer sentences are cut at a clause, so that they can fit a summary
LONGEST_CHINESE = 190  # characters

_DIGITS = "一二三四五六七八九十百零〇"
_NUMERAL = f"[{_DIGITS}]{{1,6}}"
_CHINESE_MARK = rf"第{_NUMERAL}[条章节]|{_NUMERAL}、|[（(](?:{_NUMERAL}|\d{{1,2}})[）)]"
_LIST_MARK = re.compile(
    rf"(?:(?:{_CHINESE_MARK}|\((?:\d{{1,3}}[A-Za-z]?|[A-Za-z]{{1,2}}|[ivxIVX]{{1,5}})\)|[•●▪*–-](?= )"
    rf"|(?:SEC\.|Sec\.|SECTION|Section) \d{{1,5}}\.(?= )|\d{{1,4}}(?:[.)](?= )|[.．、](?=[{HAN}]))) ?)+"
)
_CHINESE_BREAK = re.compile(
    rf"(?<=[。！？])(?![”’）)」。！？])|(?<=[。！？][”’」])|(?<=[{HAN}”）][!?])|(?<=如下[：:])"
    rf"|(?<=[；;：:]) ?(?={_CHINESE_MARK})|(?<=[{HAN}）]) (?={_NUMERAL}、|（{_NUMERAL}）)"
    # Text copied from a page often loses its line breaks, so headings run into what follows them.
    rf"|(?<=[{HAN})）》])(?<![{_DIGITS}第周期统唯之单件])(?={_NUMERAL}、|第{_NUMERAL}章|[（(]{_NUMERAL}[）)](?![项、至]))"
    rf"|(?<=[{HAN}])(?<![法例照据反和及或至按与于合用施])(?=第{_NUMERAL}条(?![第的、至和及所，,之]|规定))"
    rf"|(?<=\d号) ?(?=各[省地市])|(?<=[{HAN}]通知) ?(?=各[省地市])"
    r"|(?<=..方案|..办法|..意见|..计划|..规划|..细则) ?(?=为(?:贯彻|深入|落实|进一步))"
    r"|(?<=(?:政府|部门|机构|单位|公司|企业|中心)[：:])|(?<=[委局厅][：:])|(?<=[委局][）)][：:])"
)
_ENGLISH_END = re.compile(
    r"(?<![\w.])([\w.]{0,20})[)”\"’]{0,2}[.!?][)”\"’]{0,2} "
    r"(?=(?:[(“\"‘]|\(\w{1,4}\) |\* )?[A-ZÀ-Þ])"
)
_ABBREVIATIONS = frozenset(
    "no nos sec secs art ch pub stat inc co corp ltd mr mrs ms dr st vs seq dept reg fed gov sen rep "  # noqa: SIM905
    "jan feb aug sept oct nov dec approx para subd ann rev".split()
)
_CLAUSE_ENDS = tuple(re.compile(pattern) for pattern in (f"；|; |(?<=[{HAN}]);", "：|: |—", "，|, ", "、| "))
_LINE_ENDS = (*"。！？；：.!?;:—”", '."')
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile(rf"[^\s{HAN}\u3000-\u303f\uff00-\uffef“”]+")
_SPACE_IN_CHINESE = re.compile(rf"(?<=[{HAN}，。、；：]) (?=[{HAN}，。、；：])")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\ufeff\x00-\x08\x0e-\x1b\ud800-\udfff]")
_PAGE_NUMBER = re.compile(r"(?<!\d)— ?\d{1,3} ?—")
_WORD = re.compile(r"[^\W\d_]")


def word_count(text: str) -> float:
    """Chinese has no spaces, so a word is taken to be one and a half characters."""
    if not (characters := len(_HAN.findall(text))):
        return len(text.split())
    return characters / HAN_PER_WORD + len(_LATIN_WORD.findall(text))


def is_chinese(text: str) -> bool:
    return 4 * len(_HAN.findall(text)) > len(text)


def has_words(text: str) -> bool:
    return bool(_WORD.search(text))


def split_sentences(text: str, title: str = "") -> list[str]:
    """In reading order, without the numbers and letters that mark list items."""
    if is_chinese(title):  # it often runs straight into the first sentence
        text = re.sub(
            rf"^(?:附件\d?[:：]?)?(《?{re.escape(title[:200])}》?)(?=[为根第各一依按])", r"\1\n\n", text
        )
    sentences = []
    for paragraph in _paragraphs(text):
        for part in _CHINESE_BREAK.split(_PAGE_NUMBER.sub("", paragraph)):
            for sentence in _english_sentences(_unmarked(part)):
                sentences += _shortened(_SPACE_IN_CHINESE.sub("", _unmarked(sentence)))
    return [sentence for sentence in sentences if has_words(sentence)] or [text.strip()[:1000]]


def joined(sentences: Sequence[str]) -> str:
    """Running text again: no space after Chinese punctuation."""
    return "".join(s if s.endswith(tuple("。！？；：，、")) else s + " " for s in sentences).strip()


def opening_words(sentence: str, words: int) -> str:
    ends = [match.end() for match in re.finditer(rf"[{HAN}]|[^\s{HAN}]+", sentence)]
    return sentence[: max((end for end in ends if word_count(sentence[:end]) <= words), default=ends[0])]


def _paragraphs(text: str) -> Iterator[str]:
    """Lines, with those that were only wrapped at a margin put together again."""
    pieces: list[str] = []
    for raw in unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).splitlines():
        line = " ".join(raw.split())
        if pieces and not (line and continues(pieces[-1], line)):
            yield " ".join(pieces)
            pieces = []
        if line:
            pieces.append(line)
    yield " ".join(pieces)


def continues(before: str, line: str, margin: float = math.inf) -> bool:
    """Whether `line` goes on from `before`. An English line of `margin` characters is taken to be full."""
    if _LIST_MARK.match(line):
        return False
    if line[0].islower():
        return True
    if before.endswith(_LINE_ENDS) or re.fullmatch(f"(?:{_CHINESE_MARK})[^。，]{{0,22}}", before):
        return False
    if is_chinese(before):
        return len(before) >= 22 or before.endswith(("，", "、"))
    mid_phrase = before.split()[-1].islower() and len(before) >= 45
    return mid_phrase or before.endswith(",") or len(before) >= margin


def _english_sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _ENGLISH_END.finditer(text):
        word = end[1]
        initials = bool(re.fullmatch(r"(?:[A-Za-z]\.)*[A-Za-z]", word)) and end[0][len(word)] == "."
        if not initials and word.lower() not in _ABBREVIATIONS:
            yield text[start : end.end()]
            start = end.end()
    yield text[start:]


def _unmarked(sentence: str) -> str:
    sentence = sentence.strip()
    mark = _LIST_MARK.match(sentence)
    return sentence[mark.end() :] if mark else sentence


def _shortened(sentence: str) -> list[str]:
    """Halves a long sentence at the strongest clause end near its middle."""
    if len(sentence) <= LONGEST_CHINESE and is_chinese(sentence):
        return [sentence]
    if len(sentence) < 1000 and word_count(sentence) <= LONGEST_WORDS:
        return [sentence]
    middle = len(sentence) // 2
    for pattern in _CLAUSE_ENDS:
        if cuts := [end.end() for end in pattern.finditer(sentence, middle // 3, middle * 5 // 3)]:
            middle = min(cuts, key=lambda cut: abs(cut - len(sentence) // 2))
            break
    return _shortened(sentence[:middle].strip()) + _shortened(sentence[middle:].strip())
