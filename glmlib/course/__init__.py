"""Homework on each student's own data, graded without running their code."""

from .homework import Homework

__all__ = ["Homework"]
