"""Month names in the major languages, from the Unicode CLDR data that Babel ships."""

import unicodedata
from functools import cache

LANGUAGES = (
    "en", "de", "de_AT", "fr", "es", "pt", "it", "nl", "sv", "da", "nb", "fi", "pl", "cs", "hu", "ro",
    "el", "ru", "uk", "tr", "id", "zh", "ar",
)  # fmt: skip
_SPREADSHEET_NAMES = {"sept": 9, "mrz": 3, "maerz": 3}


def month_number(word: str) -> int | None:
    """The month that a folded word names, unless two languages disagree."""
    months = _names(LANGUAGES[:1]).get(word) or _names(LANGUAGES).get(word, set())
    return next(iter(months)) if len(months) == 1 else _SPREADSHEET_NAMES.get(word)


def folded(text: str) -> str:
    """Lower case, without accents or full-width forms."""
    if text.isascii():
        return text.lower()
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", "".join(letters)).casefold()


@cache
def _names(languages: tuple[str, ...]) -> dict[str, set[int]]:
    from babel.dates import get_month_names

    months: dict[str, set[int]] = {}
    for language in languages:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months.setdefault(folded(name).rstrip("."), set()).add(number)
    return months
