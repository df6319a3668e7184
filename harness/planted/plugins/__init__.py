"""Finding what plugins declare."""
