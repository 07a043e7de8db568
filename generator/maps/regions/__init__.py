"""From a set of documents to a tree of named regions."""
