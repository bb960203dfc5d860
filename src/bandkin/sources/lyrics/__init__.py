"""Lyrics kept in files of their own: text, LRC and lyricsgenius JSON."""
