"""One module per family of commands; `bandkin.cli.app` lists them."""
