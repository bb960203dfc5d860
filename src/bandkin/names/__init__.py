"""Pure text rules: artist identity, credits, genre spelling, song versions and lyrics."""
