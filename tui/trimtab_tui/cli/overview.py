"""The main results as text, for `trimtab` and `trimtab demo` without a terminal."""

from pathlib import Path

from trimtab.api.inputs.tables import TableOptions
from trimtab.app_model.overview import overview
from trimtab_tui.cli import perturb_text, scan
from trimtab_tui.cli.output import emit, note, say

_WAY_ON = "Run trimtab in a terminal to start a board, trimtab FILE on a table, or trimtab demo."


def print_overview(path: Path, rules: Path | None, options: TableOptions) -> None:
    found = overview(path, options=options, rules=rules)
    if found.ranking:
        emit(found.ranking, False, perturb_text.as_text)
    if found.stack:
        say([""] if found.ranking else [])
        emit(found.stack, False, lambda stack: scan.overview_text(stack, found.rules))
    if not (found.ranking or found.stack):
        say([f"{path} has no board, and no skills, agents or prompts.", _WAY_ON])
    for text in found.notes:
        note(text)
    note("There is no terminal, so these are the main results as text. In a terminal, this opens the app.")
