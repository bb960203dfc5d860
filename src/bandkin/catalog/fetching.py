"""Fetching."""

from bandkin.catalog.base import CatalogBase


class FetchingMethods(CatalogBase):
    pass
