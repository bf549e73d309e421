"""The quick learner: a linear head over frozen vectors, words and character n-grams."""

from learning.quick.model import QuickModel, load
from learning.quick.training import fit, refit

__all__ = ["QuickModel", "fit", "load", "refit"]
