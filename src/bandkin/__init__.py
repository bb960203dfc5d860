"""Who is like this musician, why, and how do they compare?"""

from bandkin.catalog import Catalog
from bandkin.errors import BandkinError

__all__ = ["BandkinError", "Catalog"]
__version__ = "0.1.0"
