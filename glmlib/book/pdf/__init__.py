"""The book as one PDF: ``glmlib pdf``."""
