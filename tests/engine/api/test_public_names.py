"""Each public function has a module of its name, and a docstring that says how to call it."""

import inspect
import re
from importlib import import_module
from pkgutil import iter_modules, walk_packages

import pytest

import trimtab
from trimtab import api

FUNCTIONS = [name for name in trimtab.__all__ if name.islower()]


def section(documented, heading):
    """The names that have a description under a heading of the docstring."""
    found = re.search(rf"^{heading}\n-+\n(.*?)(\n\n|\Z)", inspect.getdoc(documented), re.M | re.S)
    entries = re.findall(r"^(\S.*)\n +\S", found[1], re.M) if found else []
    return [name.lstrip("*") for entry in entries for name in entry.split(", ")]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_gives_each_argument_the_result_and_the_errors(name):
    function = getattr(trimtab, name)
    signature = inspect.signature(function)
    assert section(function, "Parameters") == list(signature.parameters)
    result = signature.return_annotation
    assert section(function, "Returns") == [getattr(result, "__name__", result)]
    errors = section(function, "Raises")
    assert errors and set(errors) <= {*trimtab.__all__, "NotImplementedError"}


@pytest.mark.parametrize("name", ["Proposal", "TableOptions", "TrimtabError"])
def test_a_class_that_callers_build_or_catch_describes_each_field(name):
    public = getattr(trimtab, name)
    fields = getattr(public, "__struct_fields__", None) or vars(public("cause"))
    assert section(public, "Attributes") == list(fields)


def test_the_modules_of_api_are_the_public_functions():
    assert sorted(module.name for module in iter_modules(api.__path__) if not module.ispkg) == FUNCTIONS


def test_no_submodule_takes_the_place_of_a_function():
    modules = [module.name for module in walk_packages(trimtab.__path__, "trimtab.")]
    for module in modules:
        import_module(module)
    # One that was imported before its namesake was first used has already been overwritten.
    assert [name for name in FUNCTIONS if f"trimtab.{name}" in modules] == []
    for name in FUNCTIONS:
        function = getattr(import_module(f"trimtab.api.{name}"), name)
        assert inspect.isfunction(function) and getattr(trimtab, name) is function, name
