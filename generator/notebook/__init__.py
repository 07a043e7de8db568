"""A view in Jupyter, drawn by pythreejs. Needs the `notebook` extra."""
