"""Takes the printer's marks out of paged text: running heads, page and line numbers, and line wraps."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from joulecast.policy.sentences import continues

EDGE_LINES = 8
SHORTEST_RUN = 5
_LINE_NUMBER = re.compile(r"(\d{1,4})(?:\s+|$)")
_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:page |第)? ?\d{1,4} ?(?:(?:of|/) ?\d{1,4}|页.{0,8})?[-–—\s]*", re.IGNORECASE
)
_CONTENTS_ENTRY = re.compile(r"[.…·]{4} ?\d{1,4}$")


def running_text(pages: Sequence[str]) -> str:
    bodies = [_without_line_numbers([line.strip() for line in page.strip().splitlines()]) for page in pages]
    lines = [line for page in _without_heads(bodies) for line in page if not _CONTENTS_ENTRY.search(line)]
    widths = sorted(len(line) for line in lines if line)
    full = widths[len(widths) * 9 // 10] if widths else 0
    margin = 0.8 * full if 40 <= full <= 130 else float("inf")  # wider lines are paragraphs
    return "".join(
        (" " if before and line and continues(before, line, margin) else "\n") + line
        for before, line in zip(["", *lines], lines, strict=False)
    ).strip()


def counting_up(numbers: Sequence[int | None]) -> set[int]:
    """The positions that lie in long runs of consecutive numbers."""
    found: set[int] = set()
    start = 0
    for position, (number, following) in enumerate(zip(numbers, [*numbers[1:], None], strict=False)):
        if number is None or following != number + 1:
            if position + 1 - start >= SHORTEST_RUN:
                found.update(range(start, position + 1))
            start = position + 1
    return found


def _without_line_numbers(lines: list[str]) -> list[str]:
    marks = {at: _LINE_NUMBER.match(line) for at, line in enumerate(lines) if line}
    numbered = counting_up([int(mark[1]) if mark else None for mark in marks.values()])
    if 3 * len(numbered) < len(marks):  # a numbered list or a table of years
        return lines
    kept = dict(enumerate(lines))
    for position, (at, mark) in enumerate(marks.items()):
        if position in numbered and mark and int(mark[1]) <= position + 1000:
            kept[at] = lines[at][mark.end() :]
            if not lines[at - 1]:  # double spacing, not a new paragraph
                kept.pop(at - 1, None)
    return list(kept.values())


def _without_heads(pages: Sequence[list[str]]) -> list[list[str]]:
    if len(pages) < 2:
        return list(pages)
    heads, feet = _margins(pages), _margins([page[::-1] for page in pages])
    return [page[head : len(page) - foot] for page, head, foot in zip(pages, heads, feet, strict=True)]


def _margins(pages: Sequence[list[str]]) -> list[int]:
    """How many of each page's first lines recur, numbers aside, at the same place on other pages."""
    edges = [[re.sub(r"\d+", "0", line) for line in page[:EDGE_LINES]] for page in pages]
    uses = Counter(place for edge in edges for place in enumerate(edge))
    fewest = max(2, 0.4 * len(pages))  # odd and even pages may have different heads

    def is_margin(place: tuple[int, str]) -> bool:
        line = place[1]
        recurs = uses[place] >= fewest and (len(line) < 40 or not line.endswith(tuple(".。;；")))
        return recurs or not line or bool(_PAGE_NUMBER.fullmatch(line[:40]))

    return [len(list(takewhile(is_margin, enumerate(edge)))) for edge in edges]
