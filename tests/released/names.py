"""The names that programs and settings rely on. Each function yields pairs of an owner and a word."""

import inspect

import click
import msgspec

import trimtab
from trimtab.app_model.preferences import Preferences
from trimtab_tui.actions import action_table
from trimtab_tui.cli.main import trimtab as command_line
from trimtab_tui.screens import SCREENS


def library():
    """`name@0` may be given first, `name=1` has that default, and `name:a` takes that value."""
    for name in trimtab.__all__:
        yield "trimtab", name
        public = getattr(trimtab, name)
        if isinstance(public, type) and issubclass(public, Exception):
            bases = [base.__name__ for base in public.__mro__ if issubclass(base, Exception)]
            yield from ((name, word) for word in (*bases[1:], *vars(public("cause"))))
    for name, public in _callables():
        for place, parameter in enumerate(inspect.signature(public).parameters.values()):
            yield name, f"*{parameter.name}" if parameter.kind is parameter.VAR_POSITIONAL else parameter.name
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
                yield name, f"{parameter.name}@{place}"
            if parameter.default is not parameter.empty:
                yield name, f"{parameter.name}={parameter.default!r}"
        if isinstance(public, type):
            yield from ((name, word) for word in _choices(public))


def commands():
    """`--flag=` takes a value, `--flag=a` takes that one, `@0` is an argument, and `…` may be repeated."""
    for name, command in _commands():
        yield "trimtab", name
        arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
        for place, argument in enumerate(arguments):
            yield name, f"@{place}"
            if argument.nargs == -1:
                yield name, f"@{place}…"
        for option in (parameter for parameter in command.params if parameter not in arguments):
            endings = [""] if option.is_flag else ["=", *(["=…"] if option.multiple else [])]
            endings += [f"={choice}" for choice in getattr(option.type, "choices", ())]
            yield from ((name, flag + end) for flag in option.opts + option.secondary_opts for end in endings)
    yield from (("trimtab", flag) for option in command_line.params for flag in option.opts)


def required():
    """What a caller cannot leave out."""
    for name, public in _callables():
        for parameter in inspect.signature(public).parameters.values():
            if parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL:
                yield name, parameter.name
    for name, command in _commands():
        arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
        for parameter in (parameter for parameter in command.params if parameter.required):
            yield name, f"@{arguments.index(parameter)}" if parameter in arguments else parameter.opts[0]


def rules():
    """Each table's keys, with the types of their values."""
    for rule in trimtab.list_rules(rules=trimtab.load_rules()).rules:
        table, _, key = rule.key.replace(" ", "␣").rpartition(".")
        yield from ((table, word) for word in _typed(key, msgspec.to_builtins(rule.value)))


def app():
    yield from (("screens", screen) for screen in SCREENS)
    yield from (("settings", word) for word in (*Preferences.__struct_fields__, *_choices(Preferences)))
    for scope, actions in action_table().items():
        yield from ((f"keys.{scope}", action.name) for action in actions)


def _callables():
    for name in trimtab.__all__:
        if name.islower() or name in ("Proposal", "TableOptions"):
            yield name, getattr(trimtab, name)


def _commands():
    context = click.Context(command_line)
    for name in ("open", *command_line.list_commands(context)):
        yield name, command_line.get_command(context, name)


def _choices(struct):
    for field in msgspec.inspect.type_info(struct).fields:
        for kind in getattr(field.type, "types", [field.type]):
            yield from (f"{field.name}:{value}" for value in getattr(kind, "values", ()))


def _typed(key, value):
    if isinstance(value, list | tuple):
        yield f"{key}[]"
        for item in value:
            yield from _typed(f"{key}[]", item)
    elif isinstance(value, dict):
        for inner, item in value.items():
            yield from _typed(f"{key}.{inner}".replace(" ", "␣"), item)
    else:
        yield f"{key}:{type(value).__name__}"
