"""The `policies` section, and what a scenario may change in it."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema, model_validator

from joulecast.periods import Frequency
from joulecast.spec.document import Scalar
from joulecast.spec.fields import ByName, Many, Name, Options, SpecLag, SpecPath, SpecPeriod, Text

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PRIMARIES = tuple(f"X{number}" for number in range(1, 10))
MOST_PAGES = 2000


def name_or_path(value: Any) -> str | Path:
    """A file or folder where the text reads as a path or one exists beside the spec; otherwise a name."""
    if isinstance(value, Path):
        return value
    if not isinstance(value, str) or not value.strip():
        raise ValueError("Write a name or a path.")
    path = (value.file.parent if isinstance(value, Scalar) else Path()) / value.replace("\\", "/")
    is_yaml = value.endswith((".yaml", ".yml"))
    is_name = re.fullmatch(r"\w[\w.-]{0,99}(/\w[\w.-]{0,99})?", value) and not is_yaml
    return str(value) if is_name and not ("/" in value and path.exists()) else path.resolve()


NameOrPath = Annotated[
    str | Path, PlainValidator(name_or_path), PlainSerializer(str), WithJsonSchema({"type": "string"})
]
Url = Annotated[Text, Field(pattern=r"^https?://[^\s/]+\S*$")]
Share = Annotated[float, Field(ge=0, le=1)]


class Summarizer(Options):
    kind: Literal["bert", "lead", "none"] = "none"
    """`bert` picks sentences with BERTSUM, `lead` takes the first ones, and `none` scores the full text."""
    words: Annotated[int, Field(ge=20, le=5000)] = 300
    """The summary's budget. One and a half Chinese characters count as a word."""
    encoder: NameOrPath = DEFAULT_ENCODER
    """A Hugging Face model, or a folder written like ./my-encoder."""
    head: SpecPath | None = None
    """A file made by `joulecast train-summarizer`. By default, a shipped one."""

    @model_validator(mode="before")
    @classmethod
    def _kind_alone(cls, value: Any) -> Any:
        return {"kind": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _only_bert_encodes(self) -> "Summarizer":
        if self.kind != "bert" and "kind" not in self.model_fields_set and self.model_fields_set:
            raise ValueError("Say which summarizer these options are for: add `kind: bert` or `kind: lead`.")
        return self


class Crawl(Options):
    start: Url
    """An index page. The pages that it links to, on the same site, are the documents."""
    links: Many[Name] = ()
    """Keeps only the links whose address or text holds one of these."""
    follow: Many[Name] = ()
    """Links whose address or text holds one of these lead to further index pages."""
    max_pages: Annotated[int, Field(ge=1, le=MOST_PAGES)] = 100
    """Index pages and documents together."""


class Override(Options):
    scores: Annotated[dict[Name, Share], Field(min_length=1)]
    """0 or 1 by secondary variable, or a share by primary, like {X3.special_fund: 1, X5: 0.33}."""
    reason: Name


class Corpus(Options):
    path: SpecPath | None = None
    """A JSON Lines file, a table with one document in each row, or a folder of documents."""
    manifest: SpecPath | None = None
    """A table of the folder's files with their dates and titles. By default its manifest.csv."""
    urls: Annotated[Many[Url], Field(max_length=MOST_PAGES)] = ()
    crawl: Crawl | None = None
    delay: Annotated[float, Field(ge=0, le=60)] = 1
    """Seconds between requests to one site, or more if its robots.txt asks."""

    id: Name = "id"
    title: Name = "title"
    date: Name = "date"
    text: Name = "text"
    effective: Name = "effective"
    expires: Name = "expires"
    issuer: Name = "issuer"
    level: Name = "level"
    reference: Name = "summary"
    """The field with a reference summary, for ROUGE."""
    entity: Name | None = None
    """The field that says where a document applies. Without it, every document applies everywhere."""
    applies_to_all: Many[Name] = ()
    """The values of `entity` that mark a national document."""
    where: Text | None = None
    """Keeps the documents that meet a condition on their fields, like `not draft`."""

    scheme: NameOrPath | None = None
    """`china_power`, `energy` or a YAML file. By default the shipped one for the corpus's language."""
    summarizer: Summarizer = Summarizer()
    overrides: dict[Name, Override] = Field(default_factory=dict)
    """Scores set by hand, by document id."""

    lifetime: SpecLag | None = None
    """How long a document with no `expires` date counts. By default, for ever."""
    half_life: SpecLag | None = None
    """How long a document's weight takes to halve. By default it does not decay."""
    combine: Literal["sum", "mean", "max"] = "sum"
    """How the documents in force make one value."""
    per_primary: bool = False
    """Also makes one variable for each primary: NAME_X1 to NAME_X9."""
    placebos: Annotated[int, Field(ge=0, le=999)] = 19
    """How many indices with shuffled dates the real one is checked against, at most."""

    @model_validator(mode="after")
    def _is_complete(self) -> "Corpus":
        if not (self.path or self.urls or self.crawl):
            raise ValueError("A corpus needs documents. Add `path`, `urls` or `crawl`.")
        if self.applies_to_all and not self.entity:
            raise ValueError("`applies_to_all` lists values of the `entity` field. Add `entity`.")
        for key, length in (("lifetime", self.lifetime), ("half_life", self.half_life)):
            if length and not (length.months or length.days):
                raise ValueError(f"`{key}` is zero, so no document would count. Write it like '5 years'.")
        return self

    def variable_names(self, name: str) -> tuple[str, ...]:
        """The variables that the corpus called `name` adds to the spec."""
        return (name, *(f"{name}_{primary}" for primary in PRIMARIES if self.per_primary))


class Draft(Options):
    date: SpecPeriod
    """When it takes effect. A year or a month stands for its last day."""
    expires: SpecPeriod | None = None
    entities: Many[Name] = ()
    """By default, all."""
    title: Text = ""
    issuer: Text = ""
    level: Text = ""
    text: Annotated[Name, Field(max_length=1_000_000)] | None = None
    """Summarised and scored like the corpus's own documents."""
    score: Annotated[float, Field(ge=0, le=len(PRIMARIES))] | None = None
    """A PMC index, in place of a text."""

    @model_validator(mode="after")
    def _has_one_source(self) -> "Draft":
        if (self.text is None) == (self.score is None):
            raise ValueError("A draft needs either `text` or `score`, and not both.")
        if self.expires and self.expires.last(Frequency.DAILY) < self.date.last(Frequency.DAILY):
            raise ValueError(f"`expires` ({self.expires}) is before `date` ({self.date}). Correct one.")
        return self


class PolicyChanges(Options):
    """Drafts that a scenario adds to a corpus, and documents that it repeals."""

    add: ByName[Draft] = Field(default_factory=dict)
    """Drafts by a name of your choice."""
    repeal: dict[Name, SpecPeriod] = Field(default_factory=dict)
    """By document id, the period from whose start it no longer counts."""
