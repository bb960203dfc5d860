"""Genres."""

from bandkin.catalog.base import CatalogBase


class GenresMethods(CatalogBase):
    pass
