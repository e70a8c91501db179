"""The conventions of Chinese official writing, which a head trained on English has never seen."""

import re
from collections.abc import Sequence

from joulecast.policy.sentences import is_chinese

_UNFINISHED = ("，", "、", ",")
_ADDRESSED = re.compile(
    r"(?:政府|部门|机构|单位|公司|企业|中心|协会|联合会|集团|[委局厅部办会所院）)])[：:]$"
)
_PURPOSE = re.compile(
    "^为(?!此)|^(?:根据|按照|依据).*(?:制定本|如下)|，为了?(?:贯彻|落实|进一步|加强|规范|做好)"
)
_FORMULA = re.compile(
    "现印发|印发给你们|请认真贯彻|请遵照执行|起施行|起实施|现予公布|负责解释|联系人|联系方式|联系电话|抄送|^附件"
    "|执行中遇到|思想为指导|分工负责[）)]|^[（(](?:责任|牵头)"
)
_LEANS_ON_ANOTHER = re.compile("^(?:但|该|这些|上述|前款|以及|同时|其中|此外|对此|为此)|下列|[：:]$")


def addressees(sentences: Sequence[str]) -> list[str]:
    """The opening lines that list who a notice is for: names and a colon, with no statement."""
    for position, sentence in enumerate(sentences[:6]):
        if _ADDRESSED.search(sentence):
            first = position
            while first and sentences[first - 1].endswith(_UNFINISHED):
                first -= 1
            return list(sentences[first : position + 1])
    return []


def purpose(sentences: Sequence[str]) -> list[int]:
    """The positions of the opening sentence that says why the document was issued, in all its pieces."""
    for first, sentence in enumerate(sentences[:15]):
        if len(sentence) > 20 and _PURPOSE.search(sentence) and not _FORMULA.search(sentence):
            last = first
            while last + 1 < len(sentences) and sentences[last].endswith(_UNFINISHED):
                last += 1
            return list(range(first, last + 1))
    return []


def stands_alone(before: str, sentence: str) -> bool:
    """False for headings, formulas, list items and pieces that make no sense without their neighbours."""
    if not is_chinese(sentence):
        return True
    is_whole = sentence.endswith(tuple("。！？”.")) or (
        sentence.endswith(tuple("；;")) and len(sentence) > 40
    )
    is_piece = before.endswith(_UNFINISHED) or _LEANS_ON_ANOTHER.search(sentence)
    return is_whole and len(sentence) >= 12 and not (is_piece or _FORMULA.search(sentence))
