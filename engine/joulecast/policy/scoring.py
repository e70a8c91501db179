"""Sets each secondary variable from a summary and a document's metadata, and keeps the reason."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, get_args

from joulecast.policy.chinese import addressees
from joulecast.policy.documents import Document
from joulecast.policy.keywords import Negations, Passage
from joulecast.policy.scheme import MetadataField, Primary, Scheme
from joulecast.spec.policies import Override


class Evidence(NamedTuple):
    value: float
    source: str
    """`text`, `metadata`, `scheme` or `override`."""
    keyword: str
    sentence: str


@dataclass(frozen=True)
class Score:
    summary: str
    evidence: dict[str, Evidence]
    """By variable, like X3.special_fund. One that is absent is 0."""
    rouge: dict[str, float] = field(default_factory=dict)

    def overridden(self, override: Override | None) -> "Score":
        if override is None:
            return self
        stated = {
            str(name): Evidence(value, "override", "", override.reason)
            for name, value in override.scores.items()
        }
        return replace(self, evidence=self.evidence | stated)

    def primaries(self, scheme: Scheme) -> list[float]:
        """Each is the mean of its secondaries, unless it was set by hand."""
        values = {name: evidence.value for name, evidence in self.evidence.items()}
        return [
            values.get(
                key, sum(values.get(f"{key}.{name}", 0) for name in each.secondaries) / len(each.secondaries)
            )
            for key, each in scheme.primaries.items()
        ]


def gather_evidence(
    document: Document, sentences: Sequence[str], summary: Sequence[str], scheme: Scheme
) -> dict[str, Evidence]:
    passage, addressed = Passage(summary), Passage([*addressees(sentences), *summary])
    metadata = {name: getattr(document, name) for name in get_args(MetadataField)}
    evidence = {}
    for key, primary in scheme.primaries.items():
        stated = _from_metadata(primary, metadata)
        text = addressed if primary.addressees else passage
        for name, secondary in primary.secondaries.items():
            if secondary.always:
                evidence[f"{key}.{name}"] = Evidence(
                    1, "scheme", "", "The scheme gives this to every document."
                )
            elif name in stated:
                evidence[f"{key}.{name}"] = stated[name]
            elif found := text.find(secondary.keywords, secondary.ignore, scheme.negations(primary)):
                evidence[f"{key}.{name}"] = Evidence(1, "text", *found)
    return evidence


def _from_metadata(primary: Primary, metadata: Mapping[MetadataField, str]) -> dict[str, Evidence]:
    """The first field that says anything about the primary decides, so a stated level beats the issuer."""
    for name, value in metadata.items():
        text = Passage([value])
        stated = {
            variable: Evidence(1, "metadata", found[0], f"{name}: {value}")
            for variable, secondary in primary.secondaries.items()
            if (found := text.find(secondary.metadata.get(name, ()), secondary.ignore, Negations()))
        }
        if stated:
            return stated
    return {}
