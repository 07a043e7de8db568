"""What a user writes: a map's spec and the site's shared settings."""
