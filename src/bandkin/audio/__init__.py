"""Numerical audio feature extraction."""
