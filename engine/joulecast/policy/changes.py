"""A scenario's drafts and repeals."""

from collections.abc import Sequence

from joulecast.data.entities import Names, nearest_entity
from joulecast.data.series import KEY_SEPARATOR
from joulecast.errors import Key, Problem, Problems, nearest
from joulecast.policy.documents import Document, is_national, scope_of
from joulecast.policy.places import NO_ALIASES, reach
from joulecast.policy.sentences import has_words
from joulecast.spec.policies import Corpus, Draft, PolicyChanges


def draft_document(name: str, draft: Draft, corpus: Corpus) -> Document:
    everywhere = not draft.entities or is_national(draft.entities, corpus)
    return Document(
        name,
        draft.text or "",
        draft.title,
        draft.date,
        expires=draft.expires,
        entities=draft.entities,
        everywhere=everywhere,
        issuer=draft.issuer,
        level=draft.level,
        scope=scope_of(everywhere, corpus),
    )


def check_changes(
    changes: PolicyChanges,
    documents: Sequence[Document],
    corpus: Corpus,
    entities: Sequence[str] | None,
    key: Key,
    aliases: Names = NO_ALIASES,
) -> None:
    """A change that would do nothing is an error: the scenario would pass for one that had been tried."""
    problems = Problems()
    dated = {document.id: document.date for document in documents}
    for name in changes.repeal:
        if name not in dated and name not in changes.add:
            what = f"There is no document '{name}' to repeal."
            problems.append(Problem(what, nearest(name, [*dated, *changes.add]), (*key, "repeal", name)))
        elif name in dated and not dated[name]:
            what = f"'{name}' has no date, so it is not in the index."
            problems.append(Problem(what, "Date it, or remove the repeal.", (*key, "repeal", name)))
    for name, draft in changes.add.items():
        if name in dated:
            what = f"The corpus already has a document '{name}'."
            problems.append(Problem(what, "Give the draft another name.", (*key, "add", name)))
        if draft.text is not None and not has_words(draft.text):
            problems.append(
                Problem("The text has no words.", "Write it, or give a `score`.", (*key, "add", name))
            )
        if entities is None or draft_document(name, draft, corpus).everywhere:
            continue
        reaches = reach([(each,) for each in draft.entities], entities, aliases)
        for place, reached in zip(draft.entities, reaches, strict=True):
            if not reached.any():
                known = {part for entity in entities for part in entity.split(KEY_SEPARATOR) if part}
                what = f"There is no entity '{place}'."
                problems.append(
                    Problem(what, nearest_entity(place, sorted(known)), (*key, "add", name, "entities"))
                )
    problems.raise_any()
