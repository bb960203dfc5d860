"""Sound."""

from bandkin.catalog.base import CatalogBase


class SoundMethods(CatalogBase):
    pass
