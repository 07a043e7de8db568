"""Each built-in source has a module here, whose `read(source, job)` is an entry point in pyproject.toml."""
