"""Polite, guarded fetching, and the snapshots that keep what was fetched."""
