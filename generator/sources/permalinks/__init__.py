"""The address at which a site generator publishes a file."""
