"""The record of a map: what a build published, so that the next one keeps to it."""
