"""What is derived from the store, and the fusion that queries run on it."""
