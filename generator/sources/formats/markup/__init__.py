"""Text that people write by hand: Markdown, reStructuredText, notebooks, TeX and docstrings."""
