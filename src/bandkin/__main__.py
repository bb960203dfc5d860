"""The entry point of the `bandkin` command."""

import sys


def main() -> None:
    try:
        from bandkin.cli import app

        app.main()
    except KeyboardInterrupt:
        # Typer ends quietly on Ctrl-C too, but only once everything has loaded.
        sys.exit(130)


if __name__ == "__main__":
    main()
