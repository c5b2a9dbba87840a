"""Send every command that is given no folder to the root of the stack that it is run in."""

from pathlib import Path

import click

from trimtab.words import harmless

_NOTE = "trimtab.root-note"


def default_to_root(command: click.Command) -> click.Command:
    """The command, with the stack's root in place of each default of "."."""
    for parameter in command.params:
        if parameter.default == "." and parameter.callback is None:
            parameter.callback = _root_unless_given
    return command


def root_note() -> str:
    """What the running command said about going up to the root, if it did."""
    context = click.get_current_context(silent=True)
    return str(context.meta.get(_NOTE, "")) if context else ""


def _root_unless_given(context: click.Context, parameter: click.Parameter, folder: Path) -> Path:
    source = context.get_parameter_source(parameter.name or "")
    if source is not click.core.ParameterSource.DEFAULT or context.resilient_parsing:
        return folder
    from trimtab.api.inputs import root  # loads the rules, which --help does without

    found = root.stack_root(folder)
    if found != folder:
        # It is said at once, since it explains an error too.
        context.meta[_NOTE] = root.root_note(found)
        click.echo(f"note: {harmless(context.meta[_NOTE])}", err=True)
    return found
