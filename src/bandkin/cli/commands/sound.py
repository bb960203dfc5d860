"""`evaluate sound`."""

from typing import Annotated

import typer

from bandkin.cli.output import FormatOption, open_catalog, show


def evaluate_sound(
    ctx: typer.Context,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Only this one of default, standardised, pca, tsne and umap."
        ),
    ] = None,
    format: FormatOption = None,
) -> None:
    """Leave out each song in turn, and see how high its artist ranks by sound alone.

    Example: bandkin evaluate sound --method default --method pca
    """
    show(ctx, open_catalog(ctx).evaluate_sound(methods=method or ()), format)
