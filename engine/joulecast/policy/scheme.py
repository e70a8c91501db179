"""A PMC scheme: its variables, the keywords that set them and its grades."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, model_validator

from joulecast.errors import Key, Problem, UserError, nearest
from joulecast.policy.keywords import Negations, keyword
from joulecast.spec.fields import Many, Name, Options, Text
from joulecast.spec.validation import read_options

SHIPPED = Path(__file__).parent / "schemes"
MOST_KEYWORDS = 3000
MOST_PRIMARIES = 12
MetadataField = Literal["level", "issuer", "scope", "title"]

Keywords = Many[Annotated[Name, AfterValidator(lambda text: keyword(str(text)).written)]]
FewKeywords = Annotated[Keywords, Field(max_length=100)]


class Secondary(Options):
    keywords: Keywords = ()
    ignore: FewKeywords = ()
    """Longer phrases inside which a keyword does not count."""
    metadata: dict[MetadataField, Keywords] = Field(default_factory=dict)
    always: bool = False

    @model_validator(mode="before")
    @classmethod
    def _keywords_alone(cls, value: Any) -> Any:
        return {"keywords": value} if isinstance(value, list | str) else value

    @model_validator(mode="after")
    def _can_be_earned(self) -> "Secondary":
        if not (self.keywords or self.metadata or self.always):
            raise ValueError("Nothing can set this variable. Add `keywords`, `metadata` or `always: true`.")
        return self


class Primary(Options):
    name: Name
    topic: bool = False
    """A ban on something still makes it a topic, so only a `disclaimer` discounts these keywords."""
    addressees: bool = False
    """Also reads the line that a document is addressed to, whether or not the summary has it."""
    secondaries: Annotated[dict[Name, Secondary], Field(min_length=1, max_length=30)]


class Negation(Options):
    before: FewKeywords = ()
    after: FewKeywords = ()
    disclaimer: FewKeywords = ()
    ignore: FewKeywords = ()


class Scheme(Options):
    title: Text = ""
    grades: Annotated[dict[Name, float], Field(min_length=1)] = Field(
        default={"bad": 0, "acceptable": 5, "good": 7, "perfect": 9}
    )
    """Each grade's lowest PMC index."""
    negation: Negation = Negation()
    primaries: Annotated[dict[Name, Primary], Field(min_length=1, max_length=MOST_PRIMARIES)]

    @model_validator(mode="after")
    def _is_in_order(self) -> "Scheme":
        expected = [f"X{number + 1}" for number in range(len(self.primaries))]
        if list(self.primaries) != expected:
            raise ValueError(f"The primaries must be called {', '.join(expected)}, in that order.")
        lists = [
            words for _, _, each in self.secondaries() for words in (each.keywords, *each.metadata.values())
        ]
        if sum(map(len, lists)) > MOST_KEYWORDS:
            raise ValueError(f"The scheme has more than the limit of {MOST_KEYWORDS:,} keywords. Use stems.")
        return self

    def secondaries(self) -> Iterator[tuple[str, str, Secondary]]:
        for key, primary in self.primaries.items():
            for name, secondary in primary.secondaries.items():
                yield str(key), str(name), secondary

    def negations(self, primary: Primary) -> Negations:
        rules = self.negation
        if primary.topic:
            return Negations(rules.disclaimer, (), rules.ignore)
        return Negations(rules.disclaimer + rules.before, rules.after, rules.ignore)

    def grade(self, pmc: float) -> str:
        ranked = sorted(self.grades, key=self.grades.__getitem__)
        reached = [name for name in ranked if round(pmc, 9) >= self.grades[name]]  # thirds must add up to 1
        return str((reached or ranked[:1])[-1])


def read_scheme(source: str | Path, key: Key = ()) -> Scheme:
    if isinstance(source, Path):
        return read_options(Scheme, source)
    names = sorted(path.stem for path in SHIPPED.glob("*.yaml"))
    if source not in names:
        fix = f"{nearest(source, names)} For your own, copy one from {SHIPPED} and give its path."
        raise UserError(Problem(f"There is no shipped scheme '{source}'.", fix, key))
    return _shipped(source)


@cache
def _shipped(name: str) -> Scheme:
    return read_options(Scheme, SHIPPED / f"{name}.yaml")
