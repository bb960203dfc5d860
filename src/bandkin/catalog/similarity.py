"""Similarity."""

from bandkin.catalog.base import CatalogBase


class SimilarityMethods(CatalogBase):
    pass
