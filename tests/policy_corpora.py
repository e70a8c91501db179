"""Invented documents, and a tiny random encoder, for the policy tests."""

import json
import string

from joulecast.policy.load import load_policies
from joulecast.spec.policies import Corpus


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def loaded(folder, rows, **options):
    return load_policies({"policy": Corpus(path=write_lines(folder / "documents.jsonl", rows), **options)})


def document(name, date="2015-03-15", **fields):
    return {"id": name, "date": date, "text": f"Measure {name} offers rebates to households."} | fields


def tiny_encoder(folder):
    """Reads letter by letter, at most 64 at a time."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_lowercase + string.digits
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *letters, *(f"##{each}" for each in letters)]
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=66,
    )
    BertModel(config).save_pretrained(folder)
    BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
    return folder
