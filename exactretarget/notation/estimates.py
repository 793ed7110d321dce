"""What sampling gives."""

from typing import NamedTuple

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A mean over samples, with its 95% confidence interval. It is not certified.

    >>> print(Estimate(0.65, 0.64, 0.66, 10_000))
    estimate 0.65 (95% interval 0.64 to 0.66)
    """

    estimate: float
    low: float
    high: float
    samples: int

    def __str__(self) -> str:
        return f"estimate {self.estimate:.4g} ({CONFIDENCE:.0%} interval {self.low:.4g} to {self.high:.4g})"
