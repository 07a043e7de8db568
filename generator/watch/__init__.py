"""`somsite watch`: rebuilds on change, and serves the site with any view trained on demand."""
