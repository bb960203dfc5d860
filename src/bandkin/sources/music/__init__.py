"""Folders of music files."""
