"""What it takes to make this report again: versions, data hashes and the spec."""

from joulecast.report.blocks import Column, Custom, Section, Table
from joulecast.report.scope import Scope


def section(scope: Scope) -> Section:
    words, record = scope.words, scope.record
    versions = ", ".join(f"{name} {version}" for name, version in record.versions.items())
    facts = [
        (words("created"), record.created),
        (words("software"), versions),
        (words("seed"), str(record.seed)),
    ]
    facts += [(words("data_hash", name=name), digest) for name, digest in record.data_hashes.items()]
    labels, values = zip(*facts, strict=True)
    columns = [Column(words("item"), labels), Column(words("value"), values, "code")]
    blocks = [
        Table(columns, title=words("table.provenance"), note=words("provenance_note"), page=100),
        Custom("files.html", {"files": dict(record.spec_files)}),
    ]
    return Section("provenance", words("provenance"), blocks)
