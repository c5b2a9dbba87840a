"""Keep every test independent of the machine, and the property tests seeded and quick."""

import json
import os
from typing import NamedTuple

# Textual reads these when it is imported.
for name in [name for name in os.environ if name.startswith(("TEXTUAL", "TRIMTAB", "GIT_"))]:
    if name != "TEXTUAL_SNAPSHOT_TEMPDIR":  # how the snapshot plugin's workers find each other
        del os.environ[name]
for name in ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "EDITOR", "VISUAL"):
    os.environ.pop(name, None)
os.environ.update(TERM="xterm-256color", COLORTERM="truecolor", OPENBLAS_NUM_THREADS="1")

import pytest  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

from trimtab.rules import load_rules  # noqa: E402
from trimtab.rules.layers import layer_rules, parse_layer  # noqa: E402
from trimtab_tui.cli.main import run  # noqa: E402

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """An empty home folder, with a git user called Ada."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(
        "[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
    )
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for kind in ("CACHE", "CONFIG", "STATE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    return home


@pytest.fixture(scope="session")
def rules():
    return load_rules()


@pytest.fixture(scope="session")
def rules_with():
    """The packaged rules under a layer given as TOML text."""
    return lambda text: layer_rules([parse_layer("team.toml", text.encode())])


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command line in this process."""

    def call(*args):
        code = run([str(arg) for arg in args])
        return Outcome(code, *capsys.readouterr())

    return call
