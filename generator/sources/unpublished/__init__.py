"""What the author's own tool would not publish."""
