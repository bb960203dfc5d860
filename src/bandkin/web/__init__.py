"""The local explorer, a thin caller of `Catalog`."""
