"""A part that is on no screen, and whose actions apply on all."""

from typing import TYPE_CHECKING

from trimtab_tui.shell.part import Part

if TYPE_CHECKING:
    from trimtab_tui.app import TrimtabApp


class Overlay(Part):
    """It is never mounted. The app offers its keys beside the shell's."""

    def __init__(self, app: "TrimtabApp") -> None:
        super().__init__()
        self._shell = app

    @property
    def shell(self) -> "TrimtabApp":
        return self._shell
