"""Makes PyTorch's results independent of the number of cores."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_thread_each() -> Iterator[int]:
    """Keeps every sum in one order whatever the core count, and gives the number of threads allowed."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield threads
    finally:
        torch.set_num_threads(threads)
