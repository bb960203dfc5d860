"""Reading back what a catalogue holds, for comparisons."""

EXPORTS = ("artists", "tags", "links", "metrics", "tracks", "segments", "lyrics")


def column(catalog, what, *names):
    """The named columns of an export: values for one name, tuples for several."""
    rows = [tuple(row[name] for name in names) for row in catalog.export(what).records()]
    return [row[0] for row in rows] if len(names) == 1 else rows


def artists(catalog):
    return column(catalog, "artists", "artist")


def everything(catalog):
    return {what: catalog.export(what).records() for what in EXPORTS}
