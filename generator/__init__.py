"""somsite: interactive document maps as static pages."""
