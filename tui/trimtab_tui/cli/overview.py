"""The main results as text, for `trimtab` and `trimtab demo` without a terminal."""

from pathlib import Path

from trimtab.project.overview import overview
from trimtab.project.tabular import TableOptions
from trimtab_tui.cli import perturb_text, scan
from trimtab_tui.cli.output import emit, note, say


def print_overview(path: Path, rules: Path | None, options: TableOptions) -> None:
    found = overview(path, options=options, rules=rules)
    if found.ranking:
        emit(found.ranking, False, perturb_text.as_text)
    if found.stack:
        say([""] * bool(found.ranking))
        emit(found.stack, False, lambda stack: scan.overview_text(stack, found.rules))
    for text in found.notes:
        note(text)
    note("There is no terminal, so these are the main results as text. In a terminal, this opens the app.")
