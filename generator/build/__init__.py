"""Specs to pages. Nothing heavy is imported until a map has to be computed."""
