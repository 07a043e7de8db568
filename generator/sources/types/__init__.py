"""One module for each `type` of source, with a `read(source, job)`."""
