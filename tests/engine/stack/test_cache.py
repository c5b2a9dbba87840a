import random

from tests.engine.stack.builders import agent, page, plugin, scanned, skill
from trimtab.stack.cache import ScanCache
from trimtab.stack.matches.finder import MatchFinder
from trimtab.stack.resolve.linker import Linker

NAMES = ["plan", "repo-map", "log-search", "pack-up", "dry-run"]
LINES = [
    "Use the `{}` skill.",
    "Begin at {}, always.",
    "Run /kit:{}.",
    "[it](../{}/SKILL.md)",
    "It is at agents/{}.md.",
    "It is at skills/{}/notes.md.",
    "It is at references/{}.md.",
    "subagent_type: {}",
]


def some_file(draw):
    name, at = draw.choice(NAMES), draw.choice([".claude", "plugins/kit"])
    body = "\n".join(draw.choice(LINES).format(draw.choice(NAMES)) for _ in range(2))
    return draw.choice(
        [
            skill(name, body, at=f"{at}/skills"),
            agent(name, body, at=f"{at}/agents"),
            {f"{at}/agents/{name}.md": page(draw.choice(NAMES), body)},
            {f"{at}/skills/{name}/notes.md": body},
            {f"{at}/skills/{name}/references/{draw.choice(NAMES)}.md": ""},
            {draw.choice(["README.md", "CLAUDE.md", f"agents/{name}.agent.md"]): body},
            plugin("kit"),
            {".gitignore": draw.choice(["", "notes.md"])},
        ]
    )


def test_a_shared_cache_never_changes_a_result():
    draw, cache, files, earlier = random.Random(1), ScanCache(), {}, None
    for _ in range(150):
        if len(files) > draw.randint(4, 14):
            del files[draw.choice(sorted(files))]
        else:
            files |= some_file(draw)
        fresh = scanned(files, earlier=earlier)
        assert scanned(files, earlier=earlier, cache=cache) == fresh
        cache, earlier = ScanCache.from_bytes(cache.to_bytes()), draw.choice([None, fresh])


def counted(monkeypatch, owner, method):
    calls, real = [], getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda *arguments: calls.append(arguments) or real(*arguments))
    return calls


def test_a_rescan_parses_and_links_only_what_a_change_touches(monkeypatch):
    files = skill("repo-map") | skill("a", "Use repo-map.") | skill("b", "Use log-search.")
    cache = ScanCache()
    scanned(files, cache=cache)
    parsed, linked = counted(monkeypatch, MatchFinder, "search"), counted(monkeypatch, Linker, "link")
    scanned(files, cache=cache)
    assert (parsed, linked) == ([], [])
    stack = scanned(files | skill("log-search"), cache=cache)
    assert len(parsed) == 2
    assert [place.source.name for _, place, _ in linked] == ["b", "log-search"]
    assert len(stack.references) == 2


def test_other_rules_empty_the_cache(rules_with):
    files, cache = skill("plan") | skill("a", "Summon `plan`."), ScanCache()
    assert scanned(files, cache=cache).references[0].certainty == "possible"
    rules = rules_with('scan.cues.verbs = ["summon"]')
    assert scanned(files, rules=rules, cache=cache).references[0].certainty == "certain"
