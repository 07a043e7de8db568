"""The map itself. Arrays in, arrays out, no I/O."""
