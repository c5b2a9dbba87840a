"""What the Gaps screen says while there is no board."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.app_model.gaps import BOARDS, phrases
from trimtab.words import count, listing
from trimtab_tui import tones

if TYPE_CHECKING:
    from trimtab.app_model.health import Finding
    from trimtab.app_model.state import State

KeyFor = Callable[[str, str], str]

_FINDINGS_SHOWN = 4


def welcome(
    state: "State", key_for: KeyFor, findings: "Sequence[Finding] | None", width: int
) -> Iterator[Text]:
    yield Text()
    if error := state.damaged(BOARDS).get(state.board_name):
        yield from _trouble("This board's file cannot be read, so it is left as it is.", str(error))
        yield _step(key_for("gaps", "boards"), "open another board; this one returns once its file is mended")
    elif state.shows_table and state.table and state.table.problem:
        yield from _trouble("This table cannot be read as it stands.", str(state.table.problem))
        yield _step(key_for("gaps", "import"), "tell Trimtab how to read it")
        yield _step(key_for("gaps", "add"), "start a board by hand instead")
    elif findings and state.stack:
        yield from _offer(len(state.stack.assets), findings, key_for, width)
    else:
        yield from _first_steps(state, key_for)


def _offer(assets: int, findings: "Sequence[Finding]", key_for: KeyFor, width: int) -> Iterator[Text]:
    yield tones.text(("What should we work on next?", tones.HEADING))
    yield Text()
    yield tones.text(f"This stack of {count(assets, 'asset')} has no board yet. Its findings are a start:")
    yield Text()
    for finding in findings[:_FINDINGS_SHOWN]:
        yield tones.cell(f"  · {finding.title}", width)
    yield Text()
    first = f"make a ranked board of {count(len(findings), 'finding')}, with scores to correct"
    yield _step(key_for("gaps", "from_findings"), first)
    yield _step(key_for("gaps", "add"), "add a gap of your own")
    yield _step("paste", "a list, one gap a line, or rows from a spreadsheet")
    yield Text()
    yield tones.text(
        ("The Stack screen shows what depends on what, and Health has every finding.", tones.MUTED)
    )


def _first_steps(state: "State", key_for: KeyFor) -> Iterator[Text]:
    yield tones.text(("What should we work on next?", tones.HEADING))
    yield Text()
    criteria = listing([f"{c.name} {phrases.weight(c.weight)}" for c in state.board.criteria])
    yield tones.text(
        f"List the gaps: the things worth working on. Score each on {criteria}. "
        "Trimtab ranks them, and says whether the ranking would survive a small change of mind."
    )
    yield Text()
    yield _step(key_for("gaps", "add"), "add the first gap")
    yield _step("paste", "a list, one gap a line, or rows from a spreadsheet")
    yield _step(key_for("gaps", "add_criterion"), "add a criterion of your own")
    yield Text()
    if state.stack:
        yield tones.text(
            f"This folder also holds a stack of {count(len(state.stack.assets), 'asset')}. ",
            f"The Stack screen shows what depends on what; {key_for('shell', 'next_screen')} change screens.",
        )
        yield Text()
    elif state.stack_problem is None and state.table is None:
        yield from (tones.text(("Looking for agents, skills and prompts here…", tones.MUTED)), Text())
    yield tones.text(
        ("To open a spreadsheet:  trimtab FILE\nTo look around first:   trimtab demo", tones.MUTED)
    )


def _trouble(headline: str, message: str) -> Iterator[Text]:
    yield from (tones.text((f"✗ {headline}", f"bold {tones.BAD}")), Text(), tones.text(message), Text())


def _step(key: str, what: str) -> Text:
    return tones.text("  ", tones.cell(key, 7, tones.KEY), what)
