"""Steps: what they act on, the views that they lead to, and which of those a page holds."""
