"""Turns sentences into vectors with a frozen Hugging Face encoder."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from joulecast.errors import Problem, UserError
from joulecast.threads import one_thread_each

Vectors = NDArray[np.float32]
LONGEST_TOKENS = 512
BATCH_TOKENS = 2048
CALL_COST_TOKENS = 48  # one more call to the model takes about as long as this much padding


class Encoder:
    """Batches never mix documents: rounding depends on a batch's shape, and a summary must not."""

    def __init__(self, source: str | Path) -> None:
        import torch
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            model = AutoModel.from_pretrained(
                source, trust_remote_code=False, use_safetensors=True, dtype=_fastest_type(self.device)
            )
        except (OSError, ValueError) as error:
            what = f"The encoder '{source}' could not be loaded: {str(error).splitlines()[0]}"
            fix = "Name a Hugging Face model or a folder that has safetensors weights and no code of its own."
            raise UserError(Problem(what, fix)) from None
        if not self.tokenizer.is_fast:
            what = (
                f"The encoder '{source}' has no tokenizer.json, which long sentences need to be read whole."
            )
            raise UserError(Problem(what, "Choose another encoder."))
        self.model = (
            (model.get_encoder() if model.config.is_encoder_decoder else model).to(self.device).eval()
        )
        positions = getattr(model.config, "max_position_embeddings", LONGEST_TOKENS)
        self.longest = min(LONGEST_TOKENS, self.tokenizer.model_max_length, positions - 2)

    def encode(self, documents: Sequence[Sequence[str]]) -> Iterator[Vectors]:
        """One (sentence, dimension) array per document, in order."""
        with one_thread_each() as threads, ThreadPoolExecutor(threads if self.device == "cpu" else 1) as pool:
            for start in range(0, len(documents), 16 * threads):
                yield from pool.map(
                    self._vectors, map(self._windows, documents[start : start + 16 * threads])
                )

    def _windows(self, sentences: Sequence[str]) -> tuple[list[list[int]], list[int]]:
        """Token ids, and the sentence of each row. One too long for the encoder takes several rows."""
        tokens = self.tokenizer(
            list(sentences), truncation=True, max_length=self.longest, return_overflowing_tokens=True
        )
        return tokens["input_ids"], tokens["overflow_to_sample_mapping"]

    def _vectors(self, windows: tuple[list[list[int]], list[int]]) -> Vectors:
        import torch

        rows, owners = windows
        distinct = sorted({tuple(row) for row in rows}, key=lambda row: (len(row), row))
        sums: dict[tuple[int, ...], Vectors] = {}
        with torch.inference_mode():
            for batch in _batches(distinct):
                ids = torch.full((len(batch), len(batch[-1])), self.tokenizer.pad_token_id or 0)
                for position, row in enumerate(batch):
                    ids[position, : len(row)] = torch.tensor(row)
                mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in batch])[:, None]
                ids, mask = ids.to(self.device), mask.to(self.device)
                states = self.model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
                sums |= dict(zip(batch, (states.float() * mask[..., None]).sum(1).cpu().numpy(), strict=True))
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        totals = np.add.reduceat(np.stack([sums[tuple(row)] for row in rows]), firsts)
        return (totals / np.add.reduceat([len(row) for row in rows], firsts)[:, None]).astype(np.float32)


def _fastest_type(device: str) -> Any:
    import torch

    if device == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def _batches(rows: list[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
    """Cuts rows, sorted by length, wherever padding would cost more than another call."""
    batch: list[tuple[int, ...]] = []
    for row in rows:
        padding = sum(len(row) - len(other) for other in batch)
        if batch and (padding > 2 * CALL_COST_TOKENS or len(row) * (len(batch) + 1) > BATCH_TOKENS):
            yield batch
            batch = []
        batch.append(row)
    yield batch
