"""Kinds of evidence that two artists are alike. Arrays in, arrays out."""
