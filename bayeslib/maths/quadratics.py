"""The quick way through Gaussian classes: each log ratio is a quadratic in x, found by matrix products."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from bayeslib.maths.normal import Normal

BAND = 16
# The terms of an expanded quadratic cancel. Terms up to this size still leave nine good decimals.
LARGEST_TERM = 1e7


class Quadratics:
    """ln p(x|ω) − ln p(x|ω₁) for each class: constant + linear·u + uᵀAu, where u = x − centre."""

    @classmethod
    def of(cls, normals: Sequence[Normal]) -> Quadratics | None:
        """None if the classes are so narrow or so far apart that expanding would lose digits."""
        quadratics = cls(normals)
        return quadratics if quadratics.largest_term < LARGEST_TERM else None

    def __init__(self, normals: Sequence[Normal]) -> None:
        means, spreads = zip(*(normal.floats for normal in normals), strict=True)
        centre = np.mean(means, axis=0)
        offsets, d = means - centre, len(centre)
        reach = abs(offsets) + np.sqrt([s if s.ndim == 1 else s.diagonal() for s in spreads])
        self.squares, self.bands = None, []
        if all(spread.ndim == 1 for spread in spreads):
            precisions = 1 / np.array(spreads)
            pulls = precisions * offsets
            self.largest_term = ((precisions + precisions[0]) * reach**2).sum(axis=1).max()
            if (squares := (precisions[0] - precisions[1:]) / 2).any():
                self.squares = squares
        else:
            precisions = np.array([normal.whitener.T @ normal.whitener for normal in normals])
            pulls = np.einsum("cij,cj->ci", precisions, offsets)
            self.largest_term = np.einsum(
                "ci,cij,cj->c", reach, abs(precisions) + abs(precisions[0]), reach
            ).max()
            # A is symmetric, so its lower triangle is enough. Bands of rows skip most of the zeros above it.
            lower = np.tril(precisions[0] - precisions[1:]) * (1 - np.eye(d) / 2)
            for start in range(0, d if lower.any() else 0, BAND):
                stop = min(start + BAND, d)
                self.bands.append((start, stop, lower[:, start:stop, :stop].reshape(-1, stop)))
        heights = [normal.log_peak for normal in normals] - (pulls * offsets).sum(axis=1) / 2
        self.linear, self.constant = pulls[1:] - pulls[0], (heights[1:] - heights[0])[:, None]
        self.centre: np.ndarray | None = centre[:, None]
        if self.squares is None and not self.bands and (abs(self.linear) @ abs(centre)).max() < 1e4:
            # A plane near the origin loses nothing without the centre, and saves a pass over the data.
            self.constant -= self.linear @ self.centre
            self.centre = None
        # The numbers held at once for each sample.
        self.width = max(d, len(normals) * (min(d, BAND) if self.bands else 1))

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """The log ratios, a row for each class, from a row for each feature. NaN where x is not finite."""
        # NumPy is quick only along long runs of adjacent numbers.
        order = "C" if self.bands or len(x) < BAND else "K"
        u = x if self.centre is None else np.subtract(x, self.centre, order=order)
        logs = np.empty((len(self.linear) + 1, u.shape[1]))
        ratios = np.matmul(self.linear, u, out=logs[1:])
        ratios += self.constant
        if self.squares is not None:
            ratios += self.squares @ np.square(u, out=u)
        for start, stop, band in self.bands:
            products = (band @ u[:stop]).reshape(len(ratios), stop - start, -1)
            ratios += np.einsum("cin,in->cn", products, u[start:stop])
        np.multiply(ratios[0], 0, out=logs[0])
        return logs
