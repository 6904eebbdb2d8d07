"""The parts of the Sphinx extension. Each has a ``register`` function."""
