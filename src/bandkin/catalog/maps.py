"""Maps."""

from bandkin.catalog.base import CatalogBase


class MapsMethods(CatalogBase):
    pass
