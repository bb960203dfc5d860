"""Lyrics."""

from bandkin.catalog.base import CatalogBase


class LyricsMethods(CatalogBase):
    pass
