"""Tracks."""

from bandkin.catalog.base import CatalogBase


class TracksMethods(CatalogBase):
    pass
