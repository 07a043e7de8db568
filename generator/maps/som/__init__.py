"""The self-organizing map: its training, free or pinned to regions, and its errors."""
