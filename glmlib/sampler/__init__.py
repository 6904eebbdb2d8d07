"""``glmlib.sample``, and what makes it quick."""
