"""MinT reconciliation (Wickramasuriya, Athanasopoulos and Hyndman, 2019) with a shrunk covariance."""

import numpy as np

from joulecast.data.hierarchy import Tree
from joulecast.data.series import Floats

_LEAST_SAMPLES = 3
_RIDGE = 1e-12


def mint(forecasts: Floats, errors: Floats, tree: Tree) -> Floats:
    """From (batch, node, horizon) to the entities' reconciled forecasts. `errors` is (sample, node).

    The covariance is kept as a diagonal plus the samples, so nothing the size of nodes by nodes is made.
    """
    from scipy import sparse

    count, members = len(tree.entities), list(tree.aggregates.values())
    rows = np.repeat(np.arange(len(members)), [len(each) for each in members])
    summing = sparse.csr_array(
        (np.ones(len(rows)), (rows, np.concatenate(members))), shape=(len(members), count)
    )
    gaps = forecasts[:, count:] - tree.totals(forecasts[:, :count])
    usable = np.flatnonzero(np.isfinite(gaps).all(axis=(0, 2)))
    constraints = sparse.hstack([-summing, sparse.eye_array(len(members))], format="csr")[usable]
    diagonal, samples = _covariance(errors, np.concatenate([np.ones(count), summing.sum(axis=1)]))
    spread = constraints.multiply(diagonal).tocsr()
    projected = constraints @ samples.T
    gram = (spread @ constraints.T).toarray() + projected @ projected.T
    gaps = gaps[:, usable].swapaxes(0, 1).reshape(len(usable), len(forecasts) * forecasts.shape[-1])
    # Nodes that never erred can make the matrix singular. A trace of ridge is far quicker than an SVD.
    np.fill_diagonal(gram, np.where(gram.diagonal() > 0, gram.diagonal() * (1 + _RIDGE), 1))
    multipliers = np.linalg.solve(gram, gaps)
    shift = spread.T @ multipliers + samples.T @ (projected.T @ multipliers)
    return forecasts[:, :count] - shift[:count].reshape(count, len(forecasts), -1).swapaxes(0, 1)


def _covariance(errors: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """`diagonal` and `samples` such that the covariance is diag(diagonal) + samples' samples."""
    errors = errors[np.isfinite(errors).any(axis=1)]
    seen = np.isfinite(errors).sum(axis=0)
    variance = np.nansum(errors**2, axis=0) / np.maximum(seen, 1)
    if len(errors) < _LEAST_SAMPLES or not variance.any():  # weigh each node by how many entities it holds
        return sizes, np.zeros((0, len(sizes)))
    variance = np.where(seen > 0, variance, np.median((variance / sizes)[seen > 0]) * sizes)
    n, errors = len(errors), np.nan_to_num(errors)
    unit = errors / np.sqrt(np.where(variance > 0, variance, 1))
    # Schäfer and Strimmer's intensity, from sums over pairs of samples instead of pairs of nodes.
    cross_squared = ((unit @ unit.T) ** 2).sum() - ((unit**2).sum(axis=0) ** 2).sum()
    fourth = ((unit**2).sum(axis=1) ** 2).sum() - (unit**4).sum()
    noise = (fourth - cross_squared / n) / (n * (n - 1))
    shrinkage = float(np.clip(noise / (cross_squared / n**2), 0, 1)) if cross_squared > 0 else 1.0
    samples = errors * np.sqrt((1 - shrinkage) / n)
    return variance - (samples**2).sum(axis=0), samples
