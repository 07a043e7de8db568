"""Writes `output/`: the pages, the gallery and the sitemap, and nothing else."""
