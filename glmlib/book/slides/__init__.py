"""Lecture slides: ``glmlib slides``."""
