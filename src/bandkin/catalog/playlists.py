"""Playlists."""

from bandkin.catalog.base import CatalogBase


class PlaylistsMethods(CatalogBase):
    pass
