"""A new name that a host would refuse, or that something else would shadow, is refused when planning."""

import pytest

from tests.engine.change.stacks import OLD, agent_at, asset, hub, rename, skill_at, using, write
from trimtab.api.plan import plan
from trimtab.errors import InputError

STACK = hub(1) | {
    skill_at("elsewhere", ".agents"): asset("elsewhere"),
    "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    agent_at("helper", "kit"): asset("helper"),
    skill_at("deep-probe", "kit"): asset("deep-probe"),
    skill_at("left-alone", "kit"): asset("left-alone"),
    agent_at("prober"): asset("prober", using("deep-probe")),
    ".claude/commands/ship-it.md": "Ship it.\n",
    ".gemini/commands/hello.toml": 'prompt = "Say hello."\n',
}


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (OLD, "synced", "Claude Code reserves"),
        (OLD, "com1", "Windows"),
        ("user-0", "lpt9", "Windows"),
        ("user-0", "Code.Helper", "lower-case"),
        ("helper", "Code.Helper", "lower-case"),
        (OLD, "compact", "a command of Claude Code itself"),
        ("ship-it", "clear", "a command of Claude Code itself"),
        ("hello", "restore", "Gemini CLI has its own"),
        ("ship-it", OLD, "taken by the skill"),
        (OLD, "elsewhere", "only one of them"),
        (OLD, "deep-probe", "prober.md:6 means kit/skills/deep-probe"),
    ],
)
def test_refused(tmp_path, old, new, why):
    with pytest.raises(InputError, match=why):
        plan([rename(old, new)], stack=write(tmp_path, STACK))


@pytest.mark.parametrize(
    ("old", "new", "notes"), [("left-alone", "compact", 0), (OLD, "left-alone", 0), (OLD, "verify", 1)]
)
def test_a_namespace_or_a_bundled_skill_is_no_obstacle(tmp_path, old, new, notes):
    made = plan([rename(old, new)], stack=write(tmp_path, STACK))
    assert sum("its host's own" in note for note in made.notes) == notes
