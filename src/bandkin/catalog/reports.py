"""Reports."""

from bandkin.catalog.base import CatalogBase


class ReportsMethods(CatalogBase):
    pass
