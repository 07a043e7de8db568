"""What is said of regions: their names, feature terms and typical documents."""
