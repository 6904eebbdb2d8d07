"""Grade a homework: ``glmlib grade``."""
