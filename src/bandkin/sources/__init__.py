"""The outside world as batches of plain records."""
