"""What the screens that need a scan say while there is none."""

from rich.text import Text

from trimtab.app_model.state import State
from trimtab.errors import CancelledError
from trimtab.words import capitalized
from trimtab_tui import tones


def without_stack(state: State, rescan_key: str) -> list[str | Text]:
    """That the scan is running, was cancelled, or found nothing; and what to do next."""
    problem = state.stack_problem
    if problem is None:
        return [
            "",
            "Reading the agents, skills and prompts in this folder…",
            tones.text(("esc", tones.KEY), " cancels."),
        ]
    again = tones.text((rescan_key, tones.KEY), " scans again.")
    if isinstance(problem, CancelledError):
        return ["", tones.text(("The scan was cancelled.", tones.STRONG)), "", again]
    cause = f"{capitalized(problem.cause).rstrip('.')}."
    return ["", tones.text((cause, tones.STRONG)), "", problem.remedy, "", again]
