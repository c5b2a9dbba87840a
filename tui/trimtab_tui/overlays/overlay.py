"""A part that is on no screen, and whose actions apply on all."""

from trimtab_tui.shell.part import Part
from trimtab_tui.shell.protocols import Shell


class Overlay(Part):
    """It is never mounted. The app offers its keys beside the shell's."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell

    @property
    def shell(self) -> Shell:
        return self._shell
