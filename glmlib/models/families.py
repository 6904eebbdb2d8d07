"""What can be said of a response from its family's name alone."""

from dataclasses import dataclass

import numpy as np

from .laws import Array, are_whole
from .links import IDENTITY, LOG, LOGIT, Link


@dataclass(frozen=True)
class Family:
    name: str
    values: str  # counts, trials, amounts, shares, measurements, grades or kinds
    has_zeros: bool = False  # whether an amount can be exactly 0

    @property
    def is_probability(self) -> bool:
        return self.values in ("trials", "shares", "grades", "kinds")

    @property
    def natural_link(self) -> Link:
        """Give the scale on which a mean can take any value."""
        if self.is_probability:
            return LOGIT
        return IDENTITY if self.values == "measurements" else LOG

    def impossible(self, y: Array, fractions: bool = False) -> str | None:
        """Say why a response cannot be of this family. Trials come as proportions."""
        outside = f"The response is outside the range of the {self.name} family. "
        if not np.isfinite(y).all():
            return (
                "The response is missing or infinite in some rows. Drop or mend them."
            )
        if self.values == "trials" and np.any(np.abs(y - 0.5) > 0.5):
            return (
                "The binomial response is outside 0 to 1. Recode it as 0 and 1, or "
                "look for more successes than trials."
            )
        if self.values == "shares" and np.any(np.abs(y - 0.5) >= 0.5):
            return outside + "Every value must be above 0 and below 1 (Chapter 15)."
        if self.values in ("counts", "amounts") and y.min() < 0:
            return outside + "It is negative in some rows."
        if self.values == "amounts" and not self.has_zeros and y.min() == 0:
            return outside + (
                "Every value must be above 0. For an amount that can be 0, use a "
                "Tweedie or hurdle model (Chapter 14)."
            )
        if self.values == "counts" and not (fractions or are_whole(y)):
            return (
                "The response is not a whole number in every row. Model the counts, "
                "with an exposure if you want a rate (Chapter 6)."
            )
        return None


GAUSSIAN = Family("Gaussian", "measurements")
STUDENT = Family("Student-t", "measurements")
BINOMIAL = Family("binomial", "trials")
POISSON = Family("Poisson", "counts")
NEGATIVE_BINOMIAL = Family("negative binomial", "counts")
GAMMA = Family("gamma", "amounts")
INVERSE_GAUSSIAN = Family("inverse Gaussian", "amounts")
TWEEDIE = Family("Tweedie", "amounts", has_zeros=True)
BETA = Family("beta", "shares")
ORDINAL = Family("ordinal", "grades")
MULTINOMIAL = Family("multinomial", "kinds")
