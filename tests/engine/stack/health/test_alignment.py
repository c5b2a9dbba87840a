from datetime import date, timedelta

import pytest

from tests.engine.stack.health.builders import TODAY, health_of, scanned, skill
from trimtab.errors import InputError, RulesError
from trimtab.stack.health.alignment import Alignment, touched, trigger_named
from trimtab.stack.health.findings import findings

FILES = {
    ".claude/agents/pinned.md": "---\nname: pinned\nmodel: some-new-model\n---\n",
    ".claude/agents/follows.md": "---\nname: follows\nmodel: inherit\ntools: Read\n---\nA magnum-opuscule.\n",
    ".claude/commands/prose.md": "Summarise it.\nAsk GPT-4.1 for a second opinion.\n",
    **skill("plain"),
}


def aligned(day, **more):
    return Alignment(date=day, trigger="quarterly", source="our review", **more)


@pytest.mark.parametrize(
    ("trigger", "expected"),
    [
        ("new-model", [("pinned.md", 3, "model: some-new-model"), ("prose.md", 2, "it names GPT-4.1")]),
        ("platform-update", [("follows.md", 4, "tools: Read")]),
        ("standard-revision", [("SKILL.md", 1, "it is a skill")]),
        ("postmortem", []),
    ],
)
def test_a_trigger_proposes_what_it_touches(rules, trigger, expected):
    found = touched(*scanned(FILES, rules), trigger, rules)
    assert [(hit.asset.rpartition("/")[2], hit.line, hit.reason) for hit in found] == expected


def test_a_team_can_say_what_a_trigger_touches(rules_with):
    team = rules_with('alignment.triggers.postmortem.words = ["second opin*"]')
    assert [hit.asset for hit in touched(*scanned(FILES, team), "postmortem", team)] == [
        ".claude/commands/prose.md"
    ]
    with pytest.raises(RulesError, match="Did you mean vendor"):
        rules_with('alignment.triggers.postmortem.pillars = ["vendr"]')


@pytest.mark.parametrize(("days", "due"), [(0, False), (89, False), (90, True)])
def test_one_is_due_ninety_days_after_the_last(rules, days, due):
    log = [aligned(date(2020, 1, 1)), aligned(TODAY - timedelta(days))]
    assert health_of(FILES, rules, log).alignment_due is due


def test_the_first_is_due_at_once_and_the_wait_is_a_rule(rules, rules_with):
    assert health_of(FILES, rules).alignment_due
    assert health_of(
        FILES, rules_with("alignment.due_after_days = 7"), [aligned(TODAY - timedelta(7))]
    ).alignment_due
    assert not health_of(FILES, rules, [aligned(date.max)]).alignment_due


def test_findings_keep_their_keys_when_lines_move(rules):
    def keys(before):
        body = f"{before}Use the `gone-away` skill.\nAgain, use the `gone-away` skill."
        files = skill("vague", "Charts.", body)
        log = {"open": aligned(TODAY), "closed": aligned(TODAY, no_action="fine")}
        stack, _ = scanned(files, rules)
        return [finding.key for finding in findings(stack, health_of(files, rules, log.values()), log, rules)]

    vague = ".claude/skills/vague/SKILL.md"
    expected = [
        "dangling:gone-away",
        "alignment:open",
        f"description:{vague}:no-trigger",
        f"unreferenced:{vague}",
    ]
    assert keys("") == keys("One more line.\n\n") == expected


def test_a_trigger_is_found_by_the_words_that_only_it_has(rules):
    typed = ["new_model", "Model", "platform-api-update", "skill standard", "community-postmortem", "quarter"]
    assert [trigger_named(name, rules) for name in typed] == [
        *("new-model", "new-model", "platform-update", "standard-revision", "postmortem", "quarterly")
    ]
    for name in ("a", "the", "-", "new-platform"):
        with pytest.raises(InputError, match="is not a trigger"):
            trigger_named(name, rules)
