"""Read, split and write notebooks and folders, for the course and the book."""
