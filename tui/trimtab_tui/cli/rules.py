"""`trimtab rules`."""

from pathlib import Path

import click

from trimtab.api.list_rules import RuleListing, list_rules
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import emit


@click.command("rules")
@click.argument("folder", type=click.Path(exists=True, path_type=Path), default=".", metavar="[DIR]")
@shared_options
def rules_command(folder: Path, as_json: bool, rules: Path | None) -> None:
    """Show the rules in force, and where each value comes from.

    \b
    Examples:
      trimtab rules | grep gates
      trimtab rules --rules strict.toml --json
    """
    emit(list_rules(folder, rules=rules), as_json, _as_text)


def _as_text(listing: RuleListing) -> list[str]:
    return [f"{f'{rule.key} = {rule.shown}':60}  # {rule.source}" for rule in listing.rules]
