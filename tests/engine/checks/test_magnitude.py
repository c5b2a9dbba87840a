"""The magnitude that is read from a diff. Each expected value is a row of the method's table."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.checks.repositories import agent, agent_path, skill, skill_path
from trimtab.api.diffs.comparer import Comparer
from trimtab.checks.changes.quoted_tokens import quoted_losses
from trimtab.checks.changes.typos import one_edit_apart
from trimtab.checks.diff import read_changes
from trimtab.errors import RulesError
from trimtab.stack.cache import ScanCache
from trimtab.stack.trees import MemoryTree

MAIN = skill_path("fact-check")
SCRIPT = ".claude/skills/fact-check/run.py"
TEMPLATE = "templates/report-template.md"
TEXT = """---
name: fact-check
description: Use when a claim needs evidence.
argument-hint: "[--fast] the claim to test"
allowed-tools: Read, Bash(git log:*)
metadata:
  version: 1.0.0
  owner: core
tags: [quality]
---

# Fact check

Last updated: 2026-01-02

You must recieve the **whole** claim, and wiegh each sourse
before you anwser. Try 3 times. An atypical claim is now rare. Ask nine people.

* Read `a  b` first.

```python
if claim:
    test(claim)
```

## Output

A `verdict` for each claim, as the `leaf-one` skill writes it.

## Notes

Be brief.
"""
WORDS = "You receive, weigh and answer a source; typical, not new, none, most, bread.\n"
FILES = {
    MAIN: TEXT,
    SCRIPT: "# Runs it.\nif True:\n    print(1)\n",
    skill_path("leaf-one"): skill("leaf-one", WORDS),
    skill_path("leaf-two"): skill("leaf-two", f"Fill in {TEMPLATE}.\n"),
    agent_path(0): agent(0) + "Read its `verdict`.\n",
    TEMPLATE: "# Report\n\n## Cause\n\nWhy.\n\n## Effect\n\nWhat.\n",
    "templates/unused-template.md": "# Unused\n\n## Cause\n\nWhy.\n",
}


def versions(before, after, rules):
    comparer = Comparer(rules, (), ScanCache())
    old = comparer.version(MemoryTree(before))
    return old, comparer.version(MemoryTree(after), old)


def readings(before, after, rules):
    return {change.pair.asset.id: change for change in read_changes(*versions(before, after, rules), rules)}


def edited(path, *swaps, files=FILES):
    text = files[path]
    for old, new in zip(swaps[::2], swaps[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return files | {path: text}


def read(after, rules):
    (reading,) = readings(FILES, after, rules).values()
    return reading


OUTPUT = TEXT[TEXT.index("## Output") : TEXT.index("## Notes")]
TYPOS = ("recieve", "receive", "wiegh", "weigh", "sourse", "source")
EDITS = {
    "cosmetic": {
        "line ends": ("\n", "\r\n"),
        "bare carriage returns": ("\n", "\r"),
        "a byte-order mark": ("---\nname", "\ufeff---\nname"),
        "reflowed": ("sourse\nbefore you", "sourse before\nyou"),
        "blank lines": ("Be brief.\n", "\n\nBe   brief.  "),
        "emphasis": ("**whole** claim", "whole _claim_"),
        "a bullet": ("* Read", "- Read"),
        "a comment": ("Be brief.", "<!-- to do:\n```\nmore -->Be brief."),
        "a nested version": ("1.0.0", "2.0.0"),
        "a date in the body": ("2026-01-02", "2026-03-04"),
        "quoting": ("owner: core", 'owner: "core"  # us'),
        "order of keys": ("tags: [quality]\n", "", "metadata:", "tags:\n  - quality\nmetadata:"),
        "tools as a list": ("Read, Bash(git log:*)", '["Bash(git log:*)", Read]'),
        "a swap": ("recieve", "receive"),
        "three typos": TYPOS,
        "a typo in a reflow": ("sourse\nbefore", "source before"),
        "emphasis in the interface": ("each claim, as", "*each* claim, as"),
    },
    "additive": {
        "a line": ("Be brief.\n", "Be brief.\nBe kind.\n"),
        "a repeated line": ("## Notes\n", "## Extra\n\nBe brief.\n\n## Notes\n"),
        "a line and a typo": ("Be brief.\n", "Be brief.\nBe kind.\n", "recieve", "receive"),
        "a line and a reflow": (
            "sourse\nbefore you",
            "sourse before\nyou",
            "rare. Ask nine people.\n",
            "rare. Ask nine people.\nMore.\n",
        ),
        "a line of code": ("    test(claim)\n", "    test(claim)\n    log(claim)\n"),
        "a key": ("tags:", "license: MIT\ntags:"),
        "an item": ("[quality]", "[quality, proof]"),
    },
    "modification": {
        "a word": ("Be brief", "Be thorough"),
        "words on a line": ("Be brief.", "Be brief. Be kind."),
        "a line went": ("Be brief.\n", ""),
        "commented out": ("Be brief.", "<!-- Be brief. -->"),
        "indentation in code": ("    test(claim)", "test(claim)"),
        "space in a code span": ("`a  b`", "`a b`"),
        "a number": ("3 times", "4 times"),
        "a number in words": ("nine", "none"),
        "a negation": ("is now", "is not"),
        "a negation by prefix": ("atypical", "typical"),
        "must": ("must", "most"),
        "four typos": (*TYPOS, "anwser", "answer"),
        "to an unknown word": ("recieve", "relieve"),
        "from a word in use": ("* Read", "* Bread"),
        "the description": ("a claim needs", "any statement needs"),
        "a value": ("owner: core", "owner: risk"),
        "the hint's prose": ("the claim to test", "what to look into"),
        "a moved interface section": (OUTPUT, "", "Be brief.\n", f"Be brief.\n\n{OUTPUT}"),
        "a reference in the interface": ("`leaf-one`", "`leaf-two`"),
        "a heading in code": ("if claim:", "## Output"),
    },
    "structural": {
        "the name": ("name: fact-check", "name: fact-checks"),
        "a flag": ("--fast", "--quick"),
        "a new flag": ("[--fast]", "[--fast] [--deep]"),
        "a tool": ("Read,", "Read, Write,"),
        "a new interface key": ("tags:", "user-invocable: false\ntags:"),
        "the output": ("A `verdict`", "A `score`"),
        "a line in the output": ("writes it.\n", "writes it.\nAnd a score.\n"),
        "the output went": (OUTPUT, ""),
        "a new input section": ("## Notes", "## 2. Inputs\n\nA claim.\n\n## Notes"),
    },
}


@pytest.mark.parametrize(
    ("magnitude", "swaps"),
    [pytest.param(m, swaps, id=name) for m, cases in EDITS.items() for name, swaps in cases.items()],
)
def test_an_edit_to_the_main_file(magnitude, swaps, rules):
    reading = read(edited(MAIN, *swaps), rules)
    assert reading.magnitude == magnitude, reading.differences


@pytest.mark.parametrize(
    ("after", "magnitude"),
    [
        (edited(SCRIPT, "# Runs it.", "\n# Runs the check."), "cosmetic"),
        (edited(SCRIPT, "    print", "print"), "modification"),
        (FILES | {".claude/skills/fact-check/notes.md": "New.\n"}, "additive"),
        (FILES | {".claude/skills/fact-check/README.md": "New.\n"}, "cosmetic"),
        (FILES | {".claude/skills/fact-check/tests/case.py": "pass\n"}, "cosmetic"),
        (edited(MAIN, OUTPUT, "") | {".claude/skills/fact-check/more.md": OUTPUT}, "modification"),
        (FILES | {SCRIPT: b"\0\1"}, "modification"),
        ({path: text for path, text in FILES.items() if path != SCRIPT}, "modification"),
        (edited(SCRIPT, "1", "2", files=edited(MAIN, "recieve", "receive")), "modification"),
        (edited(TEMPLATE, "## Cause\n\nWhy.\n\n", ""), "systemic"),
        (edited(TEMPLATE, "## Cause", "## X", "## Effect", "## Cause", "## X", "## Effect"), "systemic"),
        (edited(TEMPLATE, "## Effect", "## Scope\n\n## Effect"), "additive"),
        (edited(TEMPLATE, "Why.", "How."), "modification"),
        (edited("templates/unused-template.md", "## Cause\n", ""), "modification"),
    ],
)
def test_the_highest_of_any_file_and_a_templates_shape(after, magnitude, rules):
    assert read(after, rules).magnitude == magnitude


def test_the_reason_names_the_line(rules):
    first = read(edited(MAIN, "A `verdict`", "A `score`"), rules).differences[0]
    assert (first.text, first.file, first.line) == ("the interface section Output changed", MAIN, 28)
    first = read(edited(MAIN, "Read,", "Write,"), rules).differences[0]
    assert (first.text, first.line) == (
        "the interface key allowed-tools changed (lost Read; gained Write)",
        5,
    )


CATALOGUE = """# Ours

## Reading

| Skill | For |
|---|---|
| `fact-check` | claims |
| `leaf-one` | words |
| `leaf-two` | reports |

## Doing

| Agent | For |
|---|---|
| `caller-0` | jobs |
"""
LISTED = FILES | {"CLAUDE.md": CATALOGUE}
ROW = "| `leaf-two` | reports |\n"


@pytest.mark.parametrize(
    ("swaps", "magnitude"),
    [
        ((ROW, "", "jobs |\n", f"jobs |\n{ROW}"), "systemic"),
        (("## Reading", "## Studying"), "modification"),
        ((ROW, "", "| `fact-check`", f"{ROW}| `fact-check`"), "modification"),
        (("|---|---|", "| :--- | ------- |"), "cosmetic"),
    ],
)
def test_a_registrys_groups(swaps, magnitude, rules):
    assert (
        readings(LISTED, edited("CLAUDE.md", *swaps, files=LISTED), rules)["CLAUDE.md"].magnitude == magnitude
    )


def marketplace(first, second, **more):
    plugins = [
        {"name": name, "source": "./", "skills": [f"./skills/{skill}" for skill in skills]}
        for name, skills in (("first", first), ("second", second))
    ]
    files = {f"skills/{name}/SKILL.md": skill(name, f"Be {name}.\n") for name in (*first, *second)}
    return files | {
        ".claude-plugin/marketplace.json": json.dumps({"name": "shop", "plugins": plugins, **more})
    }


@pytest.mark.parametrize(
    ("after", "magnitude", "follows"),
    [
        (marketplace(["a-1"], ["a-2", "b-1"]), "systemic", False),
        (marketplace(["a-1", "a-2"], ["b-1"], version="2"), "cosmetic", False),
        (marketplace(["a-1", "a-2"], ["b-1", "b-2"]), "additive", True),
        (marketplace(["a-1"], ["b-1"]), "modification", True),
        (marketplace(["a-1"], ["b-1"], owner="us"), "modification", False),
    ],
)
def test_a_manifest(after, magnitude, follows, rules):
    reading = readings(marketplace(["a-1", "a-2"], ["b-1"]), after, rules)[".claude-plugin/marketplace.json"]
    assert (reading.magnitude, reading.follows) == (magnitude, follows)


def test_a_moved_folder_and_a_rename_are_followed(rules):
    moved = {path.replace(".claude/", "team/.claude/"): text for path, text in FILES.items()}
    found = readings(FILES, moved, rules)
    assert {change.pair.file for change in found.values()} == {f"team/{id}" for id in found}
    assert [difference.text for difference in found[MAIN].differences] == [f"it was moved to team/{MAIN}"]
    renamed = {
        path.replace("fact-check", "vet"): text.replace("name: fact-check", "name: vet")
        for path, text in edited(MAIN, "brief", "short").items()
    }
    assert readings(FILES, renamed, rules)[MAIN].differences[0].text == "it was renamed to vet"


def test_an_unlike_newcomer_is_no_rename(rules, rules_with):
    after = {path: text for path, text in FILES.items() if "leaf-one" not in path}
    after[skill_path("leaf-new")] = skill("leaf-new", "Other.\nWords.\nAltogether.\n")
    assert readings(FILES, after, rules)[skill_path("leaf-one")].pair.new is None
    assert readings(FILES, after, rules_with("check.same_asset_from = 0.3"))[
        skill_path("leaf-one")
    ].pair.renamed


def test_a_plain_word_of_prose_is_no_token_that_a_dependent_quotes(rules):
    plain = edited(MAIN, "`verdict`", "verdict")
    before, after = versions(plain, edited(MAIN, "`verdict`", "ruling"), rules)
    (reading,) = read_changes(before, after, rules)
    assert not list(quoted_losses(reading.pair, before, after))


def test_a_token_that_a_dependent_quotes(rules):
    before, after = versions(FILES, edited(MAIN, "`verdict`", "`ruling`"), rules)
    (reading,) = read_changes(before, after, rules)
    assert list(quoted_losses(reading.pair, before, after)) == [(["verdict"], "caller-0")]


@pytest.mark.parametrize(
    ("layer", "swaps", "magnitude"),
    [
        ("check.typos.most = 2", TYPOS, "modification"),
        ("check.typos.protected_words = []", ("nine", "none"), "cosmetic"),
        ("check.typos.negating_prefixes = []", ("atypical", "typical"), "cosmetic"),
        ("check.typos.shortest_negated = 8", ("atypical", "typical"), "cosmetic"),
        ("check.version_keys = ['owner']", ("owner: core", "owner: risk"), "cosmetic"),
        ("check.flag_keys = []", ("the claim to test", "a claim"), "structural"),
        ("check.unordered_keys = []", ("Read, Bash(git log:*)", "Bash(git log:*), Read"), "structural"),
        ("check.interface_sections = ['Notes']", ("brief", "short"), "structural"),
        (
            "check.max_compared_lines = 1",
            ("# Fact check\n", "# Fact check\nA.\n", "sourse\nbefore", "sourse before"),
            "modification",
        ),
        ("check.reads.addition = 'modification'", ("brief.\n", "brief.\nB.\n"), "modification"),
    ],
)
def test_each_rule_changes_a_reading(layer, swaps, magnitude, rules, rules_with):
    after = edited(MAIN, *swaps)
    assert read(after, rules_with(layer)).magnitude == magnitude != read(after, rules).magnitude


def test_a_reading_must_name_a_magnitude(rules_with):
    with pytest.raises(RulesError, match=r"team.toml, check.reads.edit: .*modification"):
        read(edited(MAIN, "brief", "short"), rules_with("check.reads.edit = 'modifcation'"))


@given(st.text("abc", max_size=4), st.text("abc", max_size=4))
def test_one_edit_agrees_with_listing_every_edit(old, new):
    cuts = [(old[:i], old[i:]) for i in range(len(old) + 1)]
    edits = {a + letter + b[skip:] for a, b in cuts for letter in ("", *"abc") for skip in (0, 1)}
    edits |= {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}
    assert one_edit_apart(old, new) == (new in edits - {old})


@given(
    st.lists(
        st.tuples(st.sampled_from(["Go.", "Stop.", "Go on.", "on."]), st.booleans()), min_size=1, max_size=12
    )
)
def test_any_insertion_of_lines_is_additive(rules, lines):
    old, new = ("".join(f"{text}\n" for text, added in lines if keep or not added) for keep in (False, True))
    found = readings({MAIN: skill("fact-check", old)}, {MAIN: skill("fact-check", new)}, rules)
    assert [change.magnitude for change in found.values()] == (["additive"] if old != new else [])


def test_an_old_path_that_became_a_link_has_not_gone(rules):
    comparer = Comparer(rules, (), ScanCache())
    before = comparer.version(MemoryTree({"CLAUDE.md": "Be kind.\n"}))
    after = comparer.version(MemoryTree({"AGENTS.md": "Other words.\n"}, {"CLAUDE.md": "AGENTS.md"}), before)
    (reading,) = read_changes(before, after, rules)
    assert (reading.pair.moved, reading.pair.goes) == (True, False)


def test_a_plugins_manifests_are_followed_when_they_become_one_asset(rules):
    shop, plugin = '{"name": "kit", "plugins": [{"name": "kit", "source": "./%s"}]}', '{"name": "kit"}'
    before = {".claude-plugin/marketplace.json": shop % "kit", "kit/.claude-plugin/plugin.json": plugin}
    after = {".claude-plugin/marketplace.json": shop % "", ".claude-plugin/plugin.json": plugin}
    found = readings(before, after, rules)
    assert found.keys() == before.keys() and not any(change.pair.goes for change in found.values())
