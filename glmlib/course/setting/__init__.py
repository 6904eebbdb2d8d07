"""Set a homework: ``glmlib assign``."""
