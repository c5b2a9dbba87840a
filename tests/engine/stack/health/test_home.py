import json
import shutil

import pytest

import trimtab
from tests.engine.stack.health.builders import TODAY, call, log_line, skill, skills, write
from trimtab.app_model.health import health_findings
from trimtab.stack.model import Stack

CACHE = ".claude/plugins/cache/shop"


@pytest.fixture
def home(tmp_path):
    """Two skills of the person's own and one linked; of the plugins, only `on` (3) and `unset` (1) load."""
    home = tmp_path / "ana"
    files = skills(2) | skill("linked", folder="dotfiles") | skills(9, "work/app/.claude/skills")
    files |= skills(7, ".claude/plugins/marketplaces/shop/plugins/on/skills") | skills(
        6, f"{CACHE}/on/1.0/skills"
    )
    record = {}
    for name, number in {"on": 3, "unset": 1, "off": 4, "opt-in": 5, "local": 2}.items():
        folder = f"{CACHE}/{name}/2.0"
        manifest = {"name": name, "defaultEnabled": name != "opt-in"}
        files |= skills(number, f"{folder}/skills") | {
            f"{folder}/.claude-plugin/plugin.json": json.dumps(manifest)
        }
        scope = "project" if name == "local" else "user"
        record[f"{name}@shop"] = [{"scope": scope, "installPath": str(home / folder)}]
    record["gone@shop"] = [{"scope": "user", "installPath": str(home / CACHE / "gone")}]
    files[".claude/plugins/installed_plugins.json"] = json.dumps({"version": 2, "plugins": record})
    files[".claude/settings.json"] = json.dumps({"enabledPlugins": {"on@shop": True, "off@shop": False}})
    files |= {".claude/CLAUDE.md": "@~/.claude/style.md @.credentials.json", ".claude/style.md": "Short."}
    write(home, files | {".claude/.credentials.json": "{}"})
    (home / ".claude/skills/linked").symlink_to(home / "dotfiles/linked")
    return home


@pytest.mark.parametrize("folder", ["", ".claude"])
def test_a_home_folder_counts_what_is_installed_and_enabled(home, folder):
    health = trimtab.health(home / folder)
    (listing,) = health.listings
    assert (health.skills, [group.skills for group in health.groups]) == (7, [7])
    names = {"job-0", "job-1", "linked", "on:job-0", "on:job-1", "on:job-2", "unset:job-0"}
    assert {entry.name for entry in listing.largest} == names
    assert [file.file.rpartition("/")[2] for file in listing.always_loaded] == ["CLAUDE.md", "style.md"]
    assert all(word in " ".join(health.notes) for word in ("off and opt-in", "local", "gone"))


def test_a_copy_of_a_home_folder_is_read_from_the_copy(home, tmp_path):
    copy = shutil.copytree(home / ".claude", tmp_path / "backup")
    shutil.rmtree(copy / "plugins/cache/shop/on/2.0/skills/job-2")
    assert trimtab.health(copy).skills == 6


@pytest.mark.parametrize("record", ["{", '{"plugins": []}', '{"plugins": {"a@b": [7, {"installPath": []}]}}'])
def test_a_damaged_record_of_plugins_is_a_note(home, record):
    write(home, {".claude/plugins/installed_plugins.json": record})
    health = trimtab.health(home / ".claude")
    assert health.skills == 3 and any("counted" in note for note in health.notes)


def test_plugins_alone_make_a_stack(home):
    shutil.rmtree(home / ".claude/skills")
    (home / ".claude/CLAUDE.md").unlink()
    assert trimtab.health(home / ".claude").skills == 4


def test_an_installed_plugin_is_to_be_disabled_not_edited(home, rules):
    for at in range(6):
        write(home, skill(f"long-{at}", "x" * 1500, folder=f"{CACHE}/on/2.0/skills"))
    write(home, {".claude/projects/p/s.jsonl": log_line(call("Skill", skill="on:job-0"))})
    found = health_findings(home, Stack(assets=()), {}, rules, TODAY, home / ".claude/projects")
    assert (found.health.listings[0].to_trim, found.health.descriptions) == ([], ())
    assert "disable a plugin: on (" in found.findings[0].remedy
    tasks = {finding.task for finding in found.findings if finding.kind == "unused"}
    assert tasks == {"Disable unset", "Retire job-0", "Retire job-1", "Retire linked"}


def test_a_scan_of_a_home_folder_leaves_out_its_projects_and_says_so(home):
    stack = trimtab.scan(home)
    assert sorted(asset.name for asset in stack.assets if asset.kind == "skill") == [
        "job-0",
        "job-1",
        "linked",
    ]
    assert "home folder" in stack.notes[0]
    assert len(trimtab.scan(home / "work").assets) == 9
