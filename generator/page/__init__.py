"""A map as a page: its data, and the HTML around it."""
