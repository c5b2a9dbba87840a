"""Settings, hook files, lock files, links and manifests as references."""

import json

import pytest

from tests.engine.stack.builders import agent, commit, named, page, plugin, scanned, skill, write
from trimtab import check, scan
from trimtab.errors import InputError
from trimtab.stack.cache import ScanCache

SETTINGS, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
SHIP, SCOUT = ".claude/skills/ship/SKILL.md", ".claude/agents/scout.md"
SCRIPT = ".claude/skills/ship/scripts/go.sh"
STACK = skill("ship") | agent("scout") | {SCRIPT: "echo\n"}


def hook(command, event="Stop", matcher="", **more):
    return {
        "hooks": {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command, **more}]}]}
    }


def with_settings(settings, file=SETTINGS, files=STACK, **options):
    text = settings if isinstance(settings, str) else json.dumps(settings, indent=2)
    stack = scanned(files | {file: text}, **options)
    for reference in (*stack.pointers, *stack.dangling, *stack.mentions):
        if reference.file == file:
            assert text[reference.start : reference.end] == reference.name
            assert text.split("\n")[reference.line - 1][reference.column - 1 :].startswith(reference.name)
    return stack


def seen(references):
    return [(reference.name, reference.target) for reference in references]


@pytest.mark.parametrize(
    ("settings", "name", "target"),
    [
        ({"permissions": {"deny": ["Skill(ship)"]}}, "ship", SHIP),
        ({"permissions": {"allow": ["Skill(ship *)"]}}, "ship", SHIP),
        ({"permissions": {"ask": ["Skill(ship:*)"]}}, "ship", SHIP),
        ({"permissions": {"deny": ["SlashCommand(/ship now)"]}}, "ship", SHIP),
        ({"permissions": {"deny": ["Agent(Explore, scout)"]}}, "scout", SCOUT),
        ({"permissions": {"deny": ["Edit(/.claude/skills/ship/**)"]}}, ".claude/skills/ship", SHIP),
        ({"permissions": {"allow": [f"Bash(./{SCRIPT}:*)"]}}, SCRIPT, SHIP),
        ({"skillOverrides": {"ship": "off"}}, "ship", SHIP),
        ({"agent": "scout"}, "scout", SCOUT),
        (hook("true", "SubagentStop", "Plan|scout"), "scout", SCOUT),
        (hook("true", "SubagentStart", "^(scout)$"), "scout", SCOUT),
        (hook(f'"$CLAUDE_PROJECT_DIR"/{SCRIPT} --fast'), SCRIPT, SHIP),
        (hook(f'echo "é😀" && X=1 bash -e "${{CLAUDE_PROJECT_DIR}}/{SCRIPT}" >out/log'), SCRIPT, SHIP),
        (hook(f"sh -c '\"$(git rev-parse --show-toplevel)/{SCRIPT}\"'"), SCRIPT, SHIP),
        (hook("bash", args=["-e", f"${{CLAUDE_PROJECT_DIR}}/{SCRIPT}"]), SCRIPT, SHIP),
        (r'{"agent": "sc\u006fut"}', r"sc\u006fut", SCOUT),
        ('\ufeff{ /* "agent": "x" */ // "agent": "y"\r\n "agent": "scout", }', "scout", SCOUT),
    ],
)
def test_settings_point_at_an_asset_and_leave_its_tier_alone(settings, name, target):
    stack = with_settings(settings)
    assert seen(stack.pointers) == [(name, target)]
    assert stack.pointers[0].certainty == "certain"
    assert not (stack.references or stack.mentions or stack.dangling or stack.by_id[target].dependents)


@pytest.mark.parametrize(
    ("file", "text", "assets"),
    [
        (
            ".codex/config.toml",
            '# name = "x"\n[[skills.config]]\nname = "x"\n',
            skill("x", at=".agents/skills"),
        ),
        (
            ".codex/config.toml",
            '[agents.a]\nconfig_file = "agents/x.toml"',
            {".codex/agents/x.toml": 'name="x"'},
        ),
        (".gemini/settings.json", '{"skills": {"disabled": ["x"]}}', skill("x", at=".gemini/skills")),
        (".gemini/settings.json", '{"agents": {"overrides": {"x": {}}}}', agent("x", at=".gemini/agents")),
        (".gemini/policies/p.toml", '[[rule]]\nsubagent = "x"', agent("x", at=".gemini/agents")),
        (".cursor/hooks.json", '{"hooks": {"subagentStart": [{"matcher": "x"}]}}', agent("x")),
        (".github/copilot/settings.json", '{"disabledSkills": ["x"]}', skill("x", at=".github/skills")),
        (
            ".github/hooks/h.json",
            '{"hooks": {"agentStop": [{"bash": "./go.sh", "cwd": ".github/skills/x"}]}}',
            skill("x", at=".github/skills") | {".github/skills/x/go.sh": ""},
        ),
        ("opencode.jsonc", '{"permission": {"skill": {"*": "ask", "x": "deny"}}}', skill("x")),
        (
            ".vscode/settings.json",
            '{"chat.agentSkillsLocations": {"skills/x": true}}',
            skill("x", at="skills"),
        ),
    ],
)
def test_every_host_has_its_files(file, text, assets):
    stack = with_settings(text, file, assets)
    assert [(pointer.target, pointer.certainty) for pointer in stack.pointers] == [
        (next(iter(assets)), "certain")
    ]
    assert not stack.dangling


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"permissions": {"deny": ["Skill(shipp *)"]}}, "shipp"),
        ({"permissions": {"deny": ["Agent(ship)"]}}, "ship"),
        ({"skillOverrides": {"gone": "off"}}, "gone"),
        ({"agent": "gone"}, "gone"),
        (hook("true", "SubagentStop", "scout|gone"), "gone"),
        (hook("$CLAUDE_PROJECT_DIR/.claude/hooks/gone"), ".claude/hooks/gone"),
        (hook("uv run --quiet python3.12 tools/gone.py"), "tools/gone.py"),
        (hook('cd "$CLAUDE_PROJECT_DIR" && ./gone.sh || true'), "gone.sh"),
        (hook(f"./{SCRIPT.replace('go', 'Go')}"), SCRIPT.replace("go", "Go")),
        (hook("${CLAUDE_PROJECT_DIR}/my hooks/gone", args=[]), "my hooks/gone"),
    ],
)
def test_what_is_stale_dangles(settings, name):
    assert [(r.source, r.name) for r in with_settings(settings).dangling] == [(SETTINGS, name)]


@pytest.mark.parametrize(
    "settings",
    [
        {"permissions": {"deny": ["Skill", "Skill(*)", "Skill(de*)", "Skill(kit:*)", "Skill(kit:thing)"]}},
        {
            "permissions": {
                "deny": ["Agent(Explore)", "Agent(model:opus)", "Skill(simplify)", "Read(./.env/x)"]
            }
        },
        {"permissions": {"allow": ["Skill(from-my-home)", "Bash(./gone.sh)"]}},
        {"permissions": {"deny": ["Skill(theirs)"]}, "enabledPlugins": {"kit@shop": True}},
        hook("true", "SubagentStop", "sco.*|gone"),
        hook("true", "PreToolUse", "Edit|Write"),
        hook("~/bin/x.sh; /usr/bin/x; $HOME/x.sh; python $TOOLS/x.py; jq -r .a/b >> logs/x.sh"),
        hook("node dist/hook.js && ./node_modules/.bin/x && ./made/x && ./module/x.sh"),
        hook("[ -x ./x.sh ] && ./x.sh"),
        hook('cd "$SOMEWHERE" && ./x.sh'),
        hook("npx prettier --write src/x.js; python -c 'import a/b'"),
    ],
)
def test_what_may_be_elsewhere_does_not_dangle(settings):
    files = STACK | {".gitignore": "/made/\n", ".gitmodules": '[submodule "m"]\n\tpath = module\n'}
    assert not with_settings(settings, files=files).dangling


def test_a_plugin_that_is_switched_off_excuses_nothing():
    settings = {"permissions": {"deny": ["Skill(theirs)"]}, "enabledPlugins": {"kit@shop": False}}
    assert seen(with_settings(settings).dangling) == [("theirs", "")]


def test_local_settings_are_read_though_git_ignores_them_and_dangle_only_for_what_was_here():
    settings = {"permissions": {"allow": ["Skill(ship)"], "deny": ["Skill(from-my-home)"]}}
    ignore = {".gitignore": "*.local.json\n"}
    before = with_settings(settings, LOCAL, STACK | ignore)
    assert (seen(before.pointers), before.dangling, before.skipped) == ([("ship", SHIP)], (), ())
    after = with_settings(settings, LOCAL, skill("launch") | ignore, earlier=before)
    assert [(r.name, r.former) for r in after.dangling] == [("ship", SHIP)]


def test_a_rule_is_stale_once_the_host_calls_the_asset_otherwise():
    settings = {"permissions": {"deny": ["Agent(scout)"]}}
    stack = with_settings(settings, files={SCOUT: page("ranger")})
    assert [(r.name, r.nearest) for r in stack.dangling] == [("scout", "ranger")]


def test_a_rule_means_the_copy_that_its_host_loads():
    files = STACK | skill("ship", at=".agents/skills")
    assert seen(with_settings({"skillOverrides": {"ship": "off"}}, files=files).pointers) == [("ship", SHIP)]


def test_a_plugins_hooks_are_counted_from_the_plugin():
    files = plugin("kit") | agent("scout", at="plugins/kit/agents") | {"plugins/kit/here.py": ""}
    command = "python ${CLAUDE_PLUGIN_ROOT}/here.py; ${CLAUDE_PLUGIN_ROOT}/gone; $CLAUDE_PROJECT_DIR/a; ./b"
    stack = with_settings(hook(command, "SubagentStop", "^kit:scout$"), "plugins/kit/hooks/hooks.json", files)
    assert seen(stack.pointers) == [("scout", "plugins/kit/agents/scout.md")]
    assert [reference.target_file for reference in stack.dangling] == ["plugins/kit/gone"]


def test_hooks_in_front_matter_dangle_for_their_asset():
    keys = (
        "hooks:\n  Stop:\n    - hooks:\n        - command: |\n            echo a\n            ./tools/gone.sh"
    )
    (found,) = scanned(agent("scout", keys=keys)).dangling
    assert (found.source, found.name, found.line) == (SCOUT, "tools/gone.sh", 9)


@pytest.mark.parametrize("folder", ["tests/app", ".claude/skills/ship/starter"])
def test_the_settings_of_a_fixture_or_a_sample_are_not_in_force(folder):
    assert not with_settings({"agent": "gone"}, f"{folder}/{SETTINGS}").dangling


def test_a_lock_tells_a_remote_source_from_a_local_one():
    remote = {"source": "them/ship", "sourceType": "github", "skillPath": "skills/own/SKILL.md"}
    own = {"source": "./skills/own", "sourceType": "local"}
    lock = {"skills": {"absent": remote, "own": own, "ship": remote}}
    stack = with_settings(lock, "skills-lock.json", STACK | skill("own", at="skills"))
    assert [(pointer.name, pointer.form) for pointer in stack.pointers] == [
        ("own", "lock"),
        ("skills/own", "lock"),
        ("ship", "remote-lock"),
    ]
    assert not (stack.dangling or stack.skipped)


def test_links_point_at_their_target_and_dangle_without_one():
    links = {
        ".agents/skills/ship": "../../.claude/skills/ship",
        ".agents/skills/gone": "../../.claude/skills/gone",
        ".agents/skills/mine": "/home/ada/skills/mine",
        "src/data": "../absent",
    }
    stack = scanned(STACK, links)
    assert seen(stack.pointers) == [("../../.claude/skills/ship", SHIP)]
    assert [reference.file for reference in stack.dangling] == [".agents/skills/gone"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".github/CODEOWNERS", "/.claude/skills/ship/ @team\n/.claude/skills/gone/ @team\n"),
        (".github/workflows/ci.yml", "paths: ['.claude/skills/ship/**']\n"),
        (".github/workflows/ci.yml", "run: ls ${{ github.workspace }}/.claude/skills/ship\n"),
        ("package.json", '{"files": ["./.claude/skills/ship"]}'),
    ],
)
def test_a_path_in_a_manifest_is_a_mention_that_is_safe_to_rewrite(file, text):
    stack = with_settings(text, file)
    assert [(m.name.rstrip("/"), m.target, bool(m.pointer)) for m in stack.mentions] == [
        (".claude/skills/ship", SHIP, True)
    ]
    assert not (stack.dangling or stack.pointers)


@pytest.mark.parametrize("text", ["", "[1", '"agent"', "[" * 5000, '{"hooks": {"a": {"command": "\'"}}}'])
def test_damaged_settings_stop_nothing(text):
    assert named(with_settings(text), "ship").id == SHIP


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_settings_as_people_save_them(encoding, end):
    text = f'{{{end}// a note{end}"agent": "scout"{end}}}'
    (pointer,) = scanned(STACK | {SETTINGS: text.encode(encoding)}).pointers
    assert (pointer.target, pointer.line, pointer.column) == (SCOUT, 3, 11)


def test_the_cache_follows_the_settings():
    cache = ScanCache()
    with_settings({"agent": "scout"}, cache=cache)
    cache = ScanCache.from_bytes(cache.to_bytes())
    assert seen(with_settings({"agent": "scout"}, cache=cache).pointers) == [("scout", SCOUT)]
    assert not cache.changed
    assert seen(with_settings({"agent": "gone"}, cache=cache).dangling) == [("gone", "")]


def test_a_row_needs_a_known_table_of_keys(rules_with):
    with pytest.raises(InputError, match="no table of keys acme"):
        rules_with('scan.pointers.files.acme = { paths = ["acme.json"], keys = ["acme"] }')


def broken(root):
    errors = (v for v in check(root).violations if v.rule in ("dangling-reference", "incoherent"))
    return [(violation.rule, violation.file) for violation in errors if violation.severity == "error"]


def test_check_fails_a_new_stale_rule_and_not_an_old_one(tmp_path):
    commit(write(tmp_path, STACK | {SETTINGS: '{"permissions": {"deny": ["Skill(old)"]}}'}))
    write(tmp_path, {SETTINGS: '{"model": "x",\n"permissions": {"deny": ["Skill(old)"]}}'})
    assert check(tmp_path).passed
    write(tmp_path, {SETTINGS: '{"permissions": {"deny": ["Skill(old)", "Skill(shipp)"]}}'})
    assert broken(tmp_path) == [("dangling-reference", SETTINGS)]


def test_check_fails_what_a_rename_by_hand_leaves_behind(tmp_path):
    write(
        tmp_path, STACK | {SETTINGS: '{"permissions": {"allow": ["Skill(ship *)"]}}', ".agents/skills/x": ""}
    )
    (tmp_path / ".agents/skills/ship").symlink_to("../../.claude/skills/ship")
    commit(tmp_path)
    (tmp_path / ".claude/skills/ship").rename(tmp_path / ".claude/skills/launch")
    write(tmp_path, skill("launch"))
    assert set(broken(tmp_path)) == {
        ("dangling-reference", file) for file in (SETTINGS, ".agents/skills/ship")
    }


def test_check_holds_ignored_local_settings_only_to_what_the_diff_breaks(tmp_path):
    local = hook("./long-gone.sh") | {"permissions": {"deny": ["Skill(ship)"]}}
    commit(write(tmp_path, STACK | {LOCAL: json.dumps(local), ".gitignore": "*.local.json"}))
    assert check(tmp_path).passed
    (tmp_path / ".claude/skills/ship").rename(tmp_path / ".claude/skills/launch")
    write(tmp_path, skill("launch"))
    assert broken(tmp_path) == [("dangling-reference", LOCAL)]


@pytest.mark.parametrize(("command", "fails"), [("./tools/go.sh", True), ("bash tools/go.sh", False)])
def test_a_script_that_a_hook_runs_directly_needs_its_execute_bit(tmp_path, command, fails):
    write(tmp_path, STACK | {SETTINGS: json.dumps(hook(command)), "tools/go.sh": "echo\n"})
    (tmp_path / "tools/go.sh").chmod(0o755)
    commit(tmp_path)
    (tmp_path / "tools/go.sh").chmod(0o644)
    assert [(p.code, p.file) for p in scan(tmp_path).problems] == ([("script", SETTINGS)] if fails else [])


def test_scan_and_health_show_pointers(tmp_path, cli):
    write(tmp_path, STACK | {SETTINGS: '{"agent": "scout", "skillOverrides": {"gone": "off"}}'})
    (listed,) = cli("scan", tmp_path, "--json").json["references"]
    assert (listed["source"], listed["target"], listed["pointer"]) == (SETTINGS, SCOUT, "claude-settings")
    assert f"{SETTINGS}:1  setting" in cli("scan", tmp_path, "--asset", "scout").out
    assert f"{SETTINGS}:1  gone" in cli("health", tmp_path).out


@pytest.mark.parametrize(
    ("file", "text", "line"),
    [
        (SETTINGS, '{\n"permissions": {"deny": ["Skill(ship)",]}}', 2),
        (LOCAL, "// mine\n{}", 1),
        (".codex/config.toml", "a = 1\n[skills\n", 2),
        (".gemini/settings.json", '/* a\nb */ {\n"a": 1 "b": 2}', 3),
        (".gemini/settings.json", '// ours\n{"url": "https://a.example/*"}', None),
        ("opencode.jsonc", '{"a": [",]", /* b */ ], }', None),
        (SETTINGS, "\ufeff{}\r\n", None),
        (SETTINGS, "\n", None),
    ],
)
def test_settings_that_their_host_cannot_parse_are_a_fault(file, text, line):
    found = [(p.file, p.line, p.code) for p in scanned(STACK | {file: text}).problems]
    assert found == ([(file, line, "loading")] if line else [])


def test_settings_that_newly_do_not_parse_fail_the_check(tmp_path):
    commit(write(tmp_path, STACK | {SETTINGS: "{}"}))
    write(tmp_path, {SETTINGS: "{,}"})
    assert [found.rule for found in check(tmp_path).violations] == ["incoherent"]


@pytest.mark.parametrize("home", ["~", "$HOME", '"$HOME"', "${HOME}"])
@pytest.mark.parametrize("folder", [".claude", "claude"])
def test_a_hook_in_the_home_folder_means_the_file_among_the_dotfiles(home, folder):
    files = {path.replace(".claude", folder): text for path, text in STACK.items()}
    settings, file = hook(f"sh {home}/{SCRIPT}; {home}/.claude/hooks/theirs.sh"), f"{folder}/settings.json"
    before = with_settings(settings, file, files)
    assert (seen(before.pointers), before.dangling) == ([(SCRIPT, SHIP.replace(".claude", folder))], ())
    after = with_settings(settings, file, skill("launch", at=f"{folder}/skills"), earlier=before)
    assert [r.name for r in after.dangling] == [SCRIPT]


def test_in_the_hosts_own_folder_a_missing_hook_dangles(tmp_path):
    settings = json.dumps(hook("sh ~/.claude/hooks/gone.sh; sh ~/bin/other.sh"))
    write(tmp_path, skill("ship") | {SETTINGS: settings})
    assert [r.target_file for r in scan(tmp_path / ".claude").dangling] == ["hooks/gone.sh"]


def test_a_hook_in_the_home_folder_cannot_lose_its_script(tmp_path):
    settings = json.dumps(hook("sh ~/.claude/hooks/notify.sh"))
    commit(write(tmp_path, skill("ship") | {SETTINGS: settings, ".claude/hooks/notify.sh": "echo\n"}))
    (tmp_path / ".claude/hooks/notify.sh").unlink()
    assert [(v.rule, v.file) for v in check(tmp_path, level="guard").violations] == [
        ("dangling-reference", SETTINGS)
    ]


def test_settings_that_are_no_object_are_a_loading_fault():
    assert [(p.file, p.code) for p in with_settings('["Skill(ship)"]').problems] == [(SETTINGS, "loading")]


def test_a_script_that_is_copied_to_the_home_folder_needs_no_execute_bit_here(tmp_path):
    write(tmp_path, STACK | {SETTINGS: json.dumps(hook(f"~/{SCRIPT}"))})
    assert [[p.code for p in scan(root).problems] for root in (tmp_path, tmp_path / ".claude")] == [
        [],
        ["script"],
    ]
