"""Importing."""

from bandkin.catalog.base import CatalogBase


class ImportingMethods(CatalogBase):
    pass
