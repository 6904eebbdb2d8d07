"""Lay the book out in other forms: a folder of sources, a PDF, slides."""
