"""The user's facts, in DuckDB."""
