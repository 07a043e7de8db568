"""Limits well above real use. Input past one is refused quickly; docs/spec.md lists them."""

DOCUMENTS = 250_000
DOCUMENT_CHARACTERS = 5_000_000
GRID_SIDE = 100
CHAIN_STEPS = 32
VARIANTS = 5_000
QUERIES = 200
SPEC_BYTES = 1_000_000
