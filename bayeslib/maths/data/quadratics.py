"""The quick way through Gaussian classes: each log ratio is a quadratic in x, found by matrix products."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from bayeslib.maths.distributions.normal import Normal

BAND = 8
# The terms of an expanded quadratic cancel. Terms up to this size still leave nine good decimals.
LARGEST_TERM = 1e7


class Quadratics:
    """ln p(x|ω)P(ω) − ln p(x|ω₁) for each class: constant + linear·u + uᵀAu, where u = x − centre."""

    def __init__(self, normals: Sequence[Normal], log_priors: np.ndarray) -> None:
        means, spreads = zip(*(normal.floats for normal in normals), strict=True)
        centre = np.mean(means, axis=0)
        offsets, d = means - centre, len(centre)
        reach = abs(offsets) + np.sqrt([s if s.ndim == 1 else s.diagonal() for s in spreads])
        if is_diagonal := all(spread.ndim == 1 for spread in spreads):
            precisions = 1 / np.array(spreads)
            pulls, terms = precisions * offsets, (precisions + precisions[0]) * reach
        else:
            precisions = np.array([normal.whitener.T @ normal.whitener for normal in normals])
            pulls = np.einsum("cij,cj->ci", precisions, offsets)
            terms = np.einsum("cij,cj->ci", abs(precisions) + abs(precisions[0]), reach)
        # Not so if the classes are very narrow or very far apart.
        self.is_accurate = (terms * reach).sum(axis=1).max() < LARGEST_TERM

        heights = [normal.log_peak for normal in normals] - (pulls * offsets).sum(axis=1) / 2
        self.constant = (heights - heights[0])[:, None] + log_priors
        self.linear = pulls[1:] - pulls[0]
        self.centre, self.needs_centre = centre[:, None], True
        self.squares, self.bands = None, []
        A = (precisions[0] - precisions[1:]) / 2
        if not A.any():
            # A plane near the origin loses nothing without the centre, and saves a pass over the data.
            if (abs(self.linear) @ abs(centre)).max() < 1e4:
                self.constant[1:] -= self.linear @ self.centre
                self.needs_centre = False
        elif is_diagonal:
            self.squares = A
        else:
            # A is symmetric, so its lower triangle will do, and bands of rows skip most of the zeros above.
            # The linear terms ride along as a first column.
            lower = np.dstack([self.linear, np.tril(A) * (2 - np.eye(d))])
            for start in range(0, d, BAND):
                band = lower[:, start : start + BAND, : 1 + start + BAND]
                self.bands.append((1 + start, band.shape[2], band.reshape(-1, band.shape[2])))
        # How many numbers are held at once for each sample.
        self.width = max(d if self.needs_centre else 0, len(normals) * (min(d, BAND) if self.bands else 1))

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """A row for each class, from a row for each feature."""
        logs = np.empty((len(self.constant), x.shape[1]))
        ratios = logs[1:]
        # NumPy is quick along runs of adjacent numbers. Make that a feature's, unless a sample's is long.
        order: Literal["C", "F"] = "F" if len(x) >= 16 and x.strides[0] < x.strides[1] else "C"
        if self.bands:
            u = np.empty((1 + len(x), x.shape[1]))
            u[0], ratios[:] = 1, 0
            np.subtract(x, self.centre, out=u[1:])
            for start, stop, band in self.bands:
                products = (band @ u[:stop]).reshape(len(ratios), stop - start, -1)
                ratios += np.einsum("cin,in->cn", products, u[start:stop])
        else:
            u = np.subtract(x, self.centre, order=order) if self.needs_centre else x
            np.matmul(self.linear, u, out=ratios)
            if self.squares is not None:
                ratios += self.squares @ np.square(u, out=u)
        logs[0] = self.constant[0]
        ratios += self.constant[1:]
        return logs
