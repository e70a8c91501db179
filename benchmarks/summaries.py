"""ROUGE of the summarizers on bills with reference summaries, by Google's rouge-score with stemming.

python benchmarks/summaries.py DATA [dev|test]
"""

import sys
from pathlib import Path
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer

from joulecast.cache import Cache, default_folder
from joulecast.data.reading.table import read_table
from joulecast.policy.load import load_policies
from joulecast.policy.summaries import HEADS
from joulecast.spec.policies import Corpus, Summarizer

WORDS = 150
KINDS = ["rouge1", "rouge2", "rougeL"]
SUMMARIZERS = {
    "lead": Summarizer(kind="lead", words=WORDS),
    "bert, portable head": Summarizer(kind="bert", words=WORDS, head=HEADS / "portable.safetensors"),
    "bert": Summarizer(kind="bert", words=WORDS),
}


def main(data: str, split: str = "test") -> None:
    path = Path(data) / "policies/us_bills_with_summaries.jsonl.gz"
    bills = read_table(path).query(f"split == '{split}'").set_index("id")
    methods = {
        "first three lines": bills.text.map(lambda text: " ".join(text.splitlines()[:3])),
        f"first {WORDS} words": bills.text.map(lambda text: " ".join(text.split()[:WORDS])),
    }
    for name, summarizer in SUMMARIZERS.items():
        corpus = Corpus(path=path, where=f"split = '{split}'", summarizer=summarizer)
        with Cache(default_folder()).activated():
            methods[name] = load_policies({"bills": corpus}).tables()["policies"].set_index("id").summary
    scorer = RougeScorer(KINDS, use_stemmer=True)
    print("| Method | Bills | ROUGE-1 | ROUGE-2 | ROUGE-L | Most words |\n|---|---|---|---|---|---|")
    for name, summaries in methods.items():
        scores = [scorer.score(bills.summary[bill], summary) for bill, summary in summaries.items()]
        means = " | ".join(f"{100 * fmean(score[kind].fmeasure for score in scores):.1f}" for kind in KINDS)
        print(f"| {name} | {len(scores)} | {means} | {max(len(each.split()) for each in summaries)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
