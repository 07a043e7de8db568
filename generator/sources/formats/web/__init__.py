"""What web sites serve: pages, fragments of HTML, feeds and sitemaps."""
