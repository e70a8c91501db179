"""Whether PMC scores track length, and the scorer's precision and recall on a model-labelled sample.

python benchmarks/pmc.py DATA
"""

import sys
from pathlib import Path

import pandas as pd
import yaml

from joulecast.cache import Cache, default_folder
from joulecast.data.reading.table import read_table
from joulecast.policy.load import load_policies
from joulecast.spec.policies import Corpus, Summarizer

LABELS = Path(__file__).with_name("pmc_labels.yaml")


def tables(path: Path, summarizer: Summarizer) -> dict[str, pd.DataFrame]:
    with Cache(default_folder()).activated():
        return load_policies({"policy": Corpus(path=path, summarizer=summarizer)}).tables()


def spread(path: Path) -> None:
    lengths = read_table(path).set_index("id").text.str.len()
    print("| Summarizer | Lowest | Median | Highest | SD | Pearson with length | Spearman | Grades |")
    print("|---|---|---|---|---|---|---|---|")
    for kind in ("bert", "lead", "none"):
        scored = tables(path, Summarizer(kind=kind))["policies"].set_index("id")
        pmc = scored.pmc
        figures = [
            pmc.min(),
            pmc.median(),
            pmc.max(),
            pmc.std(),
            pmc.corr(lengths),
            pmc.corr(lengths, "spearman"),
        ]
        grades = ", ".join(f"{count} {grade}" for grade, count in scored.grade.value_counts().items())
        print(f"| {kind} | {' | '.join(f'{figure:.2f}' for figure in figures)} | {grades} |")


def agreement(folder: Path) -> None:
    print("\n| Corpus | Documents | Labelled 1s | Precision | Recall |\n|---|---|---|---|---|")
    for name, labels in yaml.safe_load(LABELS.read_text(encoding="utf-8")).items():
        evidence = tables(folder / name, Summarizer(kind="lead", words=250))["policy_evidence"]
        evidence = evidence[evidence.id.isin(labels) & ~evidence.primary.isin(["X5", "X9"])]
        found = set(zip(evidence.id, evidence.secondary, strict=True))
        wanted = {(document, variable) for document, text in labels.items() for variable in text.split()}
        right = len(found & wanted)
        precision, recall = right / len(found), right / len(wanted)
        print(f"| {name} | {len(labels)} | {len(wanted)} | {precision:.2f} | {recall:.2f} |")


if __name__ == "__main__":
    policies = Path(sys.argv[1]) / "policies"
    spread(policies / "china_energy.jsonl")
    agreement(policies)
