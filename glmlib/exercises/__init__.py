"""Mark the exercises, and hold the text to its outputs."""
