import random

import pytest

from tests.engine.stack.builders import agent, packaged_rules, page, plugin, scanned, skill, write
from trimtab.api.scan import scan
from trimtab.app_model.preferences import Preferences, load_preferences, preferences_file
from trimtab.stack.cache import ScanCache
from trimtab.stack.matches.finder import MatchFinder
from trimtab.stack.resolve.linker import Linker
from trimtab.stack.scanner import scan_tree
from trimtab.stack.text import digest
from trimtab.stack.trees import MemoryTree, TreeEntry

NAMES = ["plan", "repo-map", "log-search", "pack-up", "dry-run", "tester"]
LINES = [
    "Use the `{}` skill.",
    "Begin at {}, always.",
    "Run /kit:{}.",
    "[it](../{}/SKILL.md)",
    "It is at agents/{}.md.",
    "It is at skills/{}/notes.md.",
    "It is at references/{}.md.",
    "subagent_type: {}",
    "Run `/explain`, as .claude/pages/{}.md says.",
    "{} 에이전트가 맡는다.",
    "Keep `{}` at hand.",
    "Ask the {} first. Read NOTES.md.",
    "Run /repo:map or /dry:run, not /{}.",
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
            {
                draw.choice(
                    [
                        "README.md",
                        "CLAUDE.md",
                        ".github/a.agent.md",
                        f".claude/pages/{name}.md",
                        f"agents/{name}.agent.md",
                    ]
                ): body
            },
            {f"{at}/commands/{name}.md": body},
            {".claude/settings.json": draw.choice(["{}", '{"enabledPlugins": {"far@shop": true}}'])},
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


class Rewritten(MemoryTree):
    """Files of which one has other bytes at some of its reads."""

    def __init__(self, files, path, other, reads):
        super().__init__(files)
        self.path, self.other, self.reads = path, other.encode(), iter(reads)

    def read(self, path, most=None):
        return self.other if path == self.path and next(self.reads, False) else super().read(path, most)


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize("reads", [[True], [False, True], [False, True, True], [False, False, True]])
@pytest.mark.parametrize("file", ["a/SKILL.md", "b/SKILL.md", "b/notes.md"])
def test_a_file_written_during_a_scan_leaves_nothing_wrong(monkeypatch, processes, reads, file):
    monkeypatch.setattr("trimtab.stack.scanner.processes_for", lambda *_: processes)
    files = skill("a", "Use repo-map.") | skill("b", "Use repo-map.") | skill("repo-map")
    files |= {".claude/skills/b/notes.md": "Use repo-map."}
    path, other, cache = f".claude/skills/{file}", page("other", "Nothing."), ScanCache()
    during = scan_tree(Rewritten(files, path, other, reads), packaged_rules(), cache=cache)
    assert during in (scanned(files), scanned(files | {path: other}))
    assert scanned(files, cache=cache) == scanned(files)
    assert scanned(files | {path: other}, cache=cache) == scanned(files | {path: other})


def test_a_digest_that_a_tree_gives_does_not_name_other_bytes():
    files, cache = skill("repo-map") | {"CLAUDE.md": "Use repo-map."}, ScanCache()
    unfetched = MemoryTree(files | {"CLAUDE.md": ""})
    unfetched.children("")["CLAUDE.md"] = TreeEntry("file", digest(b"Use repo-map."))
    scan_tree(unfetched, packaged_rules(), cache=cache)
    assert len(scanned(files, cache=cache).references) == 1


def test_a_user_without_a_home_scans_without_a_cache(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pytest.importorskip("pwd"), "getpwuid", {}.__getitem__)
    monkeypatch.chdir(write(tmp_path / "stack", skill("a")))
    stack = scan(".")
    assert (len(stack.assets), stack.notes, load_preferences(preferences_file())) == (1, (), Preferences())
    assert [path.name for path in (tmp_path / "stack").iterdir()] == [".claude"]
