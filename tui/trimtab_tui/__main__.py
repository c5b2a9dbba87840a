"""`python -m trimtab_tui` is the `trimtab` command."""

from trimtab_tui.cli.main import main

main()
