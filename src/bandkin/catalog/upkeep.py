"""Upkeep."""

from bandkin.catalog.base import CatalogBase


class UpkeepMethods(CatalogBase):
    pass
