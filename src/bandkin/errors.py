"""Every error that bandkin raises on purpose. A message names the input and the remedy."""

from collections.abc import Sequence


class BandkinError(Exception):
    """The root of bandkin's errors."""


class InputError(BandkinError):
    """A file, option or argument cannot be used as given."""


class ArtistLookupError(InputError):
    """A name matches no artist, or several. `choices` holds names that can be passed instead."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


class MissingDataError(BandkinError):
    """The catalogue lacks what the question needs; the message says which import would help."""


class CatalogError(BandkinError):
    """The catalogue is damaged, from a newer release, or cannot be written."""


class CatalogBusyError(CatalogError):
    """Another process holds the catalogue."""


class ServiceError(BandkinError):
    """A web service cannot be reached, or refuses."""
