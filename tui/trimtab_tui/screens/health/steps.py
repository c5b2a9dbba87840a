"""A form and a choice as steps of a wizard: Enter goes on, and Escape goes back."""

from collections.abc import Callable
from typing import TypeVar

from trimtab_tui.dialogs.choice import Choice
from trimtab_tui.dialogs.form import Form, Values

T = TypeVar("T")


class StepForm(Form[T]):
    back: Callable[[Values], object]
    """Gets what was typed, so that the step can be taken up again."""

    @property
    def scopes(self) -> tuple[str, ...]:
        return ("health.form", *super().scopes[1:])

    def action_close(self) -> None:
        self.close()
        self.back(self.values)


class StepChoice(Choice[T]):
    scopes = ("health.choice",)
    back: Callable[[], object]

    def action_close(self) -> None:
        self.close()
        self.back()
