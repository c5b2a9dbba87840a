"""The app in a real pseudo-terminal, and the ways in which one goes wrong."""

import os
import re
import shlex
import shutil
import signal
import sys

import pytest

pytest.importorskip("termios")

from tests.limits import HANG_SECONDS
from tests.terminal import TRIMTAB, Terminal
from trimtab.app_model.open_path import open_path

ENTER_FULL_SCREEN = b"\x1b[?1049h"


def first_row(folder):
    return list(open_path(folder).state.board.gaps[0].scores.values())


@pytest.mark.parametrize("ending", ["hang-up", "vanishing", "SIGTERM", "SIGKILL"])
def test_however_it_ends_the_edit_is_on_disk_and_no_process_stays(demo, ending):
    with Terminal(*TRIMTAB, demo, controlling=ending != "vanishing") as terminal:
        terminal.wait("importance")
        terminal.send("1")
        terminal.wait("saved" if ending == "SIGKILL" else "[ 2]")
        if ending.startswith("SIG"):
            terminal.process.send_signal(getattr(signal, ending))
        else:
            terminal.hang_up()
        assert terminal.exit_code() == {"SIGTERM": 143, "SIGKILL": -9}.get(ending, 129)
    assert first_row(demo) == [1, 2, 4, 5]


def test_stray_bytes_a_split_key_and_suspending_lose_nothing(demo):
    # With the input's clock stopped, the first half of a key waits for the second however late that is.
    code = (
        "from types import SimpleNamespace\nfrom trimtab_tui.shell import driver\n"
        "from trimtab_tui.cli.main import main\n"
        "driver.time = SimpleNamespace(monotonic=lambda: 100.0)\nmain()"
    )
    never = {"ESCDELAY": str(HANG_SECONDS * 1000)}
    with Terminal(sys.executable, "-c", code, demo, size=(120, 30), env=never) as terminal:
        terminal.wait("importance")
        terminal.send(b"\x1b[M \xc8\x2a\xff\xfe=3.\x1b[")
        terminal.wait("[3.")
        terminal.send("C5\r\x1a")
        terminal.until(lambda: os.waitid(os.P_PID, terminal.process.pid, os.WSTOPPED | os.WNOHANG))
        terminal.output = b""
        terminal.process.send_signal(signal.SIGCONT)
        terminal.until(lambda: b"importance" in terminal.output.partition(ENTER_FULL_SCREEN)[2])
        terminal.send("1q")
        assert terminal.exit_code() == 0
    assert first_row(demo) == [3.5, 1, 4, 5]


def test_a_follower_sees_the_edit_and_a_plain_terminal_gets_plain_bytes(demo):
    plain = {"LC_ALL": "en_US.ISO-8859-1", "TERM": "xterm", "COLORTERM": ""}
    with (
        Terminal(*TRIMTAB, demo, env={"NO_COLOR": "1"}) as driver,
        Terminal(*TRIMTAB, demo, "--read-only", env=plain) as follower,
    ):
        driver.wait("4.20")
        follower.wait("4.20")
        driver.send("4")
        driver.wait("saved")  # an app whose output nobody reads may stall before it saves
        follower.wait("3.80")
        assert (
            follower.output.isascii() and b"38;5;" not in follower.output and b"38;2;" not in follower.output
        )
        colours = re.findall(rb"38;2;(\d+);(\d+);(\d+)", driver.output)
        assert all(len(set(colour)) == 1 for colour in colours)


def test_the_first_frame_needs_no_heavy_library(demo):
    code = (
        "import sys\nfrom trimtab_tui.shell.jobs import Jobs\nfrom trimtab_tui.cli.main import main\n"
        "heavy = {'numpy', 'scipy', 'networkx', 'yaml', 'jinja2', 'tomlkit', 'filelock'}\n"
        "report = lambda: sys.exit(f'loaded {sorted(heavy & set(sys.modules))}')\n"
        "Jobs.start = lambda *job: None\n"
        "Jobs.release = lambda self: self._post(report)\nmain()"
    )
    (demo / "rules.toml").write_text(f"workspace.follow_seconds = {HANG_SECONDS}")
    with Terminal(sys.executable, "-c", code, demo, "--rules", demo / "rules.toml") as terminal:
        terminal.until(lambda: re.search(r"loaded \[.*\]", terminal.text))
        assert "loaded []" in terminal.text


def test_a_crash_exits_with_a_message_and_without_local_variables(demo):
    code = (
        "from trimtab_tui.app import TrimtabApp\nfrom trimtab_tui.cli.main import main\n"
        "TrimtabApp.on_ready = lambda self: 1 / 0\nmain()"
    )
    with Terminal(sys.executable, "-c", code, demo) as terminal:
        assert terminal.exit_code() == 2
        assert b"--debug" in terminal.output and b"Traceback" not in terminal.output


def test_quitting_does_not_shut_python_down_around_running_work(demo):
    code = (
        "import atexit, os, threading\nfrom trimtab_tui.cli.main import main\n"
        "threading.Thread(target=threading.Event().wait, daemon=True).start()\n"
        "atexit.register(os.abort)\nmain()"
    )
    with Terminal(sys.executable, "-c", code, demo) as terminal:
        terminal.wait("importance")
        terminal.send("1q")
        assert terminal.exit_code() == 0
    assert first_row(demo) == [1, 2, 4, 5]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs a shell with job control")
def test_the_screen_is_drawn_again_after_fg_with_no_key_pressed(demo):
    with Terminal("bash", "--norc", "-i", env={"PS1": "ready> ", "HISTFILE": os.devnull}) as terminal:
        terminal.send(f"{shlex.join([*TRIMTAB, str(demo), '--screen', 'rules'])}\n")
        terminal.wait("board.criteria")
        terminal.send("\x1a")
        terminal.wait("Stopped")
        terminal.output = b""
        terminal.send("fg\n")
        terminal.until(lambda: b"board.criteria" in terminal.output.partition(ENTER_FULL_SCREEN)[2])
        terminal.send("q")
