"""Graph."""

from bandkin.catalog.base import CatalogBase


class GraphMethods(CatalogBase):
    pass
