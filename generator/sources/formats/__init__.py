"""Readers of file formats. Each takes bytes or text and returns plain values, and none uses the network."""
