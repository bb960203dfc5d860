"""Browsing."""

from bandkin.catalog.base import CatalogBase


class BrowsingMethods(CatalogBase):
    pass
