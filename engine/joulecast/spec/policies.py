"""The `policies` section, and what a scenario may change in it."""

from joulecast.spec.fields import Options, SpecPath


class Corpus(Options):
    path: SpecPath

    def variable_names(self, name: str) -> tuple[str, ...]:
        """The variables that the corpus called `name` adds to the spec."""
        return (name,)


class PolicyChanges(Options):
    """Drafts that a scenario adds to a corpus, and documents that it repeals."""
