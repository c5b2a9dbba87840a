"""Nothing is lost from a file that is merged into, and a second merge changes nothing."""

import json
from difflib import SequenceMatcher
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from trimtab import InputError
from trimtab.hooks.hosts import HOSTS
from trimtab.setup.host_settings import with_hooks
from trimtab.setup.json_text import parsed
from trimtab.setup.pre_commit import with_entry
from trimtab.setup.source import InstallSource, given_source, installed_source

SOURCE = InstallSource("https://example.com/team/trimtab", "1.10")
ENTRY = {"repo": SOURCE.url, "rev": "1.10", "hooks": [{"id": "trimtab-check"}]}
OWN = '{"hooks": [{"type": "command", "command": "echo \\"//\\" /* ,] */"}]}'


def only_gains(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


SETTINGS = [
    "",
    "// only a comment",
    "{}",
    "{ /* nothing */ }",
    '{"a":1.50,"b":"\\u00e9 é","hooks":{"Stop":[]}}',
    '\ufeff{\r\n\t"a": 1 // why\r\n}\r\n',
    f'// top\n{{\n    "hooks": {{\n        "Stop": [\n\t{OWN}, // ours\n\t],\n    }},\n}}\n// end\n',
    f'{{"hooks": {{}}, "a": {{"hooks": []}}, "hooks": {{"Stop": [{OWN} /* last */ , ]}}}}',
    '{\n  "hooks": {\n    // "Stop": "trimtab hook"\n  }\n}',
]


@pytest.mark.parametrize("text", SETTINGS)
def test_settings_keep_every_key_and_comment(text, rules):
    merged = with_hooks(text, "f", "claude", rules)
    old, new = (parsed(text, "f") if "{" in text else {}), parsed(merged, "f")
    assert only_gains(text, merged) and with_hooks(merged, "f", "claude", rules) == merged
    assert new | {"hooks": None} == old | {"hooks": None}
    assert set(new["hooks"]) == set(HOSTS["claude"].events)
    for event, entries in new["hooks"].items():
        assert entries[:-1] == old.get("hooks", {}).get(event, [])
        assert "trimtab hook --host claude" in entries[-1]["hooks"][0]["command"]


def test_what_is_added_takes_the_files_line_ends_and_indentation(rules):
    merged = with_hooks('\ufeff{\r\n\t"a": 1\r\n}\r\n', "f", "cursor", rules)
    assert merged == "\ufeff" + (json.dumps(parsed(merged, "f"), indent="\t") + "\n").replace("\n", "\r\n")


values = st.recursive(
    st.none() | st.integers() | st.text('ab"\\/*,]}\n é'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('a"/,}'), inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(st.text('a"/,}'), values), st.lists(values), st.sampled_from([None, 0, 2, "\t"]))
def test_plain_json_stays_plain_json(rules, others, entries, indent):
    text = json.dumps({"hooks": {"Stop": entries}, **others}, indent=indent)
    new = json.loads(with_hooks(text, "f", "codex", rules))
    assert new.pop("hooks")["Stop"][:-1] == entries and new == others


def test_a_hook_that_the_team_has_wrapped_is_not_added_again(rules):
    own = with_hooks("", "f", "gemini", rules).replace("trimtab hook", '\\"$HOME/bin/trimtab\\" hook')
    assert with_hooks(own, "f", "gemini", rules) == own


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('{\n"a": }', "line 2"),
        ("[]", ""),
        ('{"hooks": []}', "hooks"),
        ('{"hooks": {"Stop": {}}}', "hooks.Stop"),
    ],
)
def test_settings_that_cannot_be_merged_into_are_refused(text, place, rules):
    with pytest.raises(InputError) as refusal:
        with_hooks(text, "settings.json", "claude", rules)
    assert (refusal.value.file, refusal.value.place) == ("settings.json", place)


CONFIGS = [
    "",
    "# nothing yet",
    "fail_fast: true\n",
    "repos:\n",
    "repos:  # none\nci: {}\n",
    "repos: []  # none",
    "repos: [{repo: meta, hooks: [{id: identity}]}, ]\n",
    "{repos: []}",
    "repos:\n- repo: meta  # why\n  hooks:\n  - id: identity",
    "\ufeff---\r\nrepos:\r\n    -   repo: meta\r\n        hooks: []\r\n\r\n# ci\r\nci: {}\r\n",
    "repos:\n- repo: local\n  hooks:\n  - id: é😀\n    entry: |\n      run\n      # kept\n...\n",
    "x: &x [a]\nrepos:\n  # first\n  - repo: meta\n    hooks: [{id: b, args: *x}]\n  # - id: trimtab-check\n",
]


@pytest.mark.parametrize("text", CONFIGS)
def test_a_pre_commit_configuration_keeps_every_key_and_comment(text):
    merged, old = with_entry(text, "f", "", SOURCE), yaml.safe_load(text) or {}
    assert yaml.safe_load(merged) == old | {"repos": [*(old.get("repos") or []), ENTRY]}
    assert only_gains(text.replace(" []  #", "  #"), merged) and with_entry(merged, "f", "", SOURCE) == merged
    assert "\r" not in text or merged.count("\r\n") == merged.count("\n")


def test_a_comment_stays_above_the_key_that_it_is_about():
    old = "repos:\n  - repo: meta\n\n# about ci\nci: {}\n"
    changes = SequenceMatcher(
        None, old.split("\n"), with_entry(old, "f", "", SOURCE).split("\n")
    ).get_opcodes()
    assert [(change, at) for change, at, *_ in changes if change != "equal"] == [("insert", 2)]


@pytest.mark.parametrize(
    "text", ["repos:\n\t- a", "- a", "repos: 3", "a: 1\n---\nb: 2", "a: &a []\nrepos: *a"]
)
def test_a_configuration_that_cannot_be_merged_into_is_refused(text):
    with pytest.raises(InputError, match=r"config\.yaml.*by hand"):
        with_entry(text, "config.yaml", "", SOURCE)


@pytest.mark.parametrize(
    ("address", "requirement"),
    [
        ("https://example.com/a/trimtab@v1", "git+https://example.com/a/trimtab@v1"),
        (
            "git+https://example.com/a/trimtab.git@release/1",
            "git+https://example.com/a/trimtab.git@release/1",
        ),
        ("git@example.com:a/trimtab.git@v1", "git+ssh://git@example.com/a/trimtab.git@v1"),
        ("/srv/trimtab@4f1c2a9", "git+file:///srv/trimtab@4f1c2a9"),
    ],
)
def test_a_source_is_a_url_and_a_revision(address, requirement):
    assert given_source(address).requirement == requirement


@pytest.mark.parametrize(
    "address",
    [
        *(
            "",
            "trimtab",
            "trimtab@1.0",
            "https://example.com/a",
            "git@example.com:a/b",
            "ssh://git@example.com/a",
        ),
        *("https://example.com/a@$(id)", "https://example.com/a@v1\n", "https://me:secret@example.com/a@v1"),
    ],
)
def test_any_other_source_is_refused(address):
    with pytest.raises(InputError, match="--from") as refusal:
        given_source(address)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        (
            {"url": "https://me:secret@example.com/t", "vcs_info": {"commit_id": "4f1c"}},
            "https://example.com/t",
        ),
        ({"url": "ssh://git@example.com/t", "vcs_info": {"commit_id": "4f1c"}}, "ssh://git@example.com/t"),
        ({"url": "file:///home/ada/t", "vcs_info": {"commit_id": "4f1c"}}, None),
        ({"url": "file:///home/ada/t", "dir_info": {}}, None),
        (None, None),
    ],
)
def test_this_copys_source_counts_if_others_can_reach_it(monkeypatch, origin, expected):
    installed = SimpleNamespace(read_text=lambda name: origin and json.dumps(origin))
    monkeypatch.setattr("importlib.metadata.distribution", lambda name: installed)
    assert installed_source() == (expected and (expected, "4f1c"))
