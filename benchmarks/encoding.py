"""The sentence encoder against plain batched transformers loops, on the same sentences and threads.

python benchmarks/encoding.py DATA [DOCUMENTS]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from joulecast.data.reading.table import read_table
from joulecast.policy.encoder import Encoder
from joulecast.policy.sentences import split_sentences
from joulecast.spec.policies import DEFAULT_ENCODER

BATCH = 32
CORPORA = ("us_bills_with_summaries.jsonl.gz", "china_energy.jsonl", "us_state_ev_laws.jsonl")


def timed(work: Callable[..., np.ndarray], *arguments: object) -> tuple[np.ndarray, float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    return work(*arguments), time.perf_counter() - wall, time.process_time() - cpu


def main(data: str, documents: str = "20") -> None:
    tokenizer = AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
    model, encoder = AutoModel.from_pretrained(DEFAULT_ENCODER).eval(), Encoder(DEFAULT_ENCODER)

    def plain(sentences: list[str]) -> np.ndarray:
        vectors = []
        for start in range(0, len(sentences), BATCH):
            batch = tokenizer(
                sentences[start : start + BATCH], padding=True, truncation=True, return_tensors="pt"
            )
            with torch.inference_mode():
                states, mask = model(**batch).last_hidden_state, batch["attention_mask"][..., None]
            vectors.append(((states * mask).sum(1) / mask.sum(1)).numpy())
        return np.concatenate(vectors)

    def ours(texts: list[list[str]]) -> np.ndarray:
        return np.concatenate(list(encoder.encode(texts)))

    plain(["Warm up."]), ours([["Warm up."]])
    print(f"{torch.get_num_threads()} threads, {encoder.model.dtype}. Seconds are wall (CPU).\n")
    print("| Corpus | Sentences | Plain loop | Plain loop, sorted | Joulecast | Speed-up | Lowest cosine |")
    print("|---|---|---|---|---|---|---|")
    for name in CORPORA:
        rows = read_table(Path(data) / "policies" / name).sample(int(documents), random_state=0)
        texts = [split_sentences(text) for text in rows.text]
        sentences = [sentence for text in texts for sentence in text]
        runs = [timed(plain, sentences), timed(plain, sorted(sentences, key=len)), timed(ours, texts)]
        (expected, slow, slow_cpu), _, (found, fast, fast_cpu) = runs
        cosine = (expected * found).sum(1) / np.linalg.norm(expected, axis=1) / np.linalg.norm(found, axis=1)
        seconds = " | ".join(f"{wall:.1f} ({cpu:.1f})" for _, wall, cpu in runs)
        gain = f"{slow / fast:.1f} ({slow_cpu / fast_cpu:.1f})"
        print(f"| {name} | {len(sentences)} | {seconds} | {gain} | {cosine.min():.4f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
