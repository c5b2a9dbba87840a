import subprocess
import sys

import pytest

import trimtab
from trimtab_tui.cli import rules as rules_module
from trimtab_tui.cli.main import COMMANDS

NAMES = [name for group in COMMANDS.values() for name in group]


@pytest.mark.parametrize("name", NAMES)
def test_every_command_has_examples_and_takes_rules(cli, name):
    outcome = cli(name, "--help")
    assert outcome.code == 0
    assert f"trimtab {name}" in outcome.out.partition("Example")[2]
    assert "--rules FILE" in outcome.out
    assert ("--json" in outcome.out) == (name != "demo")


def test_version(cli):
    assert cli("--version").out == f"trimtab {trimtab.__version__}\n"


def test_help_imports_nothing_heavy():
    code = "import sys; from trimtab_tui.cli.main import run; run(['--help']); print(*sys.modules)"
    loaded = set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split())
    assert "click" in loaded
    assert not loaded & {"textual", "rich", "numpy", "msgspec", "trimtab.rules"}


def test_the_shell_completes_commands(cli, monkeypatch, capsys):
    monkeypatch.setenv("_TRIMTAB_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "trimtab per")
    monkeypatch.setenv("COMP_CWORD", "1")
    with pytest.raises(SystemExit):
        cli()
    assert capsys.readouterr().out == "plain,perturb\n"


def test_a_mistyped_command_gets_the_nearest(cli):
    outcome = cli("pertrub")
    assert outcome.code == 2 and "Did you mean perturb?" in outcome.err


def test_a_missing_path_is_named(cli):
    outcome = cli("no/such.csv")
    assert outcome.code == 2 and "no/such.csv" in outcome.err


def test_rules_lists_each_value_with_its_source(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "strict.toml").write_text("verdicts.stable.from = 0.9")
    listed = {rule["key"]: rule for rule in cli("--rules", "strict.toml", "rules", "--json").json["rules"]}
    assert listed["verdicts.stable.from"] == {
        "key": "verdicts.stable.from",
        "value": 0.9,
        "source": "strict.toml",
    }
    assert listed["tiers.T3.from"]["source"] == "packaged rules.toml"


def test_broken_rules_exit_2_with_the_file_and_the_key(cli, tmp_path):
    (tmp_path / "bad.toml").write_text("tiers.T3.from = 1")
    outcome = cli("rules", "--rules", tmp_path / "bad.toml")
    assert (outcome.code, outcome.out) == (2, "")
    assert "bad.toml, tiers.T3.from: out of order" in outcome.err


def test_a_fault_has_a_traceback_only_with_debug(cli, monkeypatch):
    monkeypatch.setattr(rules_module, "list_rules", lambda *args, **options: 1 / 0)
    outcome = cli("rules")
    assert outcome.code == 2 and "--debug" in outcome.err
    with pytest.raises(ZeroDivisionError):
        cli("rules", "--debug")


def test_without_a_terminal_the_demo_prints_its_results(cli):
    outcome = cli("demo")
    assert outcome.code == 0
    assert "Split the repo map" in outcome.out and "repo-map" in outcome.out and "logs-search" in outcome.out


def test_without_a_terminal_an_empty_folder_says_what_to_do(cli, tmp_path):
    outcome = cli(tmp_path)
    assert outcome.code == 0 and "trimtab demo" in outcome.out
    assert list(tmp_path.iterdir()) == []


def test_escape_sequences_in_names_never_reach_the_terminal(cli, tmp_path):
    (tmp_path / "t.csv").write_text("gap,a,b\nx\x1b[2Jy\x9b1m,1,2\nz,2,3\n")
    for flags in ((), ("--json",)):
        outcome = cli("perturb", tmp_path / "t.csv", *flags)
        assert outcome.code == 0 and not {"\x1b", "\x9b"} & set(outcome.out + outcome.err)


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen(
        [sys.executable, "-m", "trimtab_tui", "rules"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
