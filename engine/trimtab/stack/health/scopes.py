"""Which assets each host loads together: those of a project, or those of one plugin."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from trimtab.rules import Rules
from trimtab.stack.faults import not_loaded
from trimtab.stack.formats import ancestors, is_within, match_any
from trimtab.stack.health.host_settings import HostSettings, is_true
from trimtab.stack.health.shared_folders import holders
from trimtab.stack.model import Asset, Stack
from trimtab.stack.plugins import joined
from trimtab.stack.trees import Tree
from trimtab.stack.walk import root_folder

ENABLED_PLUGINS = "enabledPlugins"
PLUGIN_HOST = "claude"
"""The host whose record of installed plugins can be read."""
_SKILLS = "skills"
_CALLED = ("skill", "command", "agent")


class Member(NamedTuple):
    """An asset as one host sees it."""

    asset: Asset
    name: str
    path: str
    in_plugin: bool


class Scope(NamedTuple):
    """What one host loads together."""

    host: str
    folder: str
    name: str
    members: list[Member]
    settings: HostSettings
    is_project: bool


class Scopes:
    """The scopes of a stack. Paths here begin with the host's folder, also where that is the root."""

    def __init__(self, stack: Stack, tree: Tree, rules: Rules, installed: Sequence[Asset] | None) -> None:
        """`installed` is what a home folder's plugins bring, and None for any other folder."""
        self._stack, self._tree, self._rules, self._installed = stack, tree, rules, installed
        own = root_folder(tree, rules.scan)
        self._prefix = f"{own}/" if own else ""
        manifests = (asset.front_matter for asset in stack.assets if asset.kind == "registry")
        self._listed_skills = {s.value for keys in manifests for s in keys.scalars if s.keys[-1] == _SKILLS}
        self._plugins = self._by_plugin()
        self._faulty = {problem.file for problem in not_loaded(stack.problems)}
        self.notes: list[str] = []
        self.is_home = installed is not None

    def file(self, path: str) -> str:
        """A path as the tree has it; nothing if it lies above the root."""
        return path.removeprefix(self._prefix) if path.startswith(self._prefix) else ""

    def paths(self, asset: Asset) -> list[str]:
        return [self._prefix + path for path in (asset.id, *asset.links)]

    def __iter__(self) -> Iterator[Scope]:
        for host in self._rules.health.listings:
            yield from self._projects(host)
        manifests = self._manifest_hosts()
        for folder, (name, assets) in self._plugins.items():
            above = (assets[0].tree, *ancestors(assets[0].tree))
            hosts = next((manifests[way] for way in above if way in manifests), None)
            for host in hosts or [self._rules.health.default_host]:
                if host in self._rules.health.listings and (members := self._of_plugin(host, assets)):
                    yield Scope(host, folder, name, members, self._settings(host, []), is_project=False)

    def _projects(self, host: str) -> Iterator[Scope]:
        found = self._by_project(host)
        installed = self._installed if host == PLUGIN_HOST else None
        if not (installed or self._is_in_use(host)):
            return
        for project in sorted({"", *found}):
            # A conversation in a nested project has the skills of those above it too.
            chain = [project, *ancestors(project)]
            settings = self._settings(host, chain[::-1])
            members = [member for folder in chain for member in found.get(folder, ())]
            members += self._of_plugin(host, self._enabled(settings) if installed is None else installed)
            yield Scope(host, project, project, members, settings, is_project=True)

    def _is_in_use(self, host: str) -> bool:
        """Copilot reads Claude's folder, which is no sign that anyone runs it."""
        folders = [f"/{folder}/" for folder, owner in self._rules.scan.host_folders.items() if owner == host]
        folders.append(f"/.{host}/")
        return any(
            asset.host == host
            or any(folder in f"/{path}" for path in self.paths(asset) for folder in folders)
            for asset in self._stack.assets
        )

    def _by_project(self, host: str) -> dict[str, list[Member]]:
        row, found = self._rules.health.listings[host], defaultdict(list)
        by_folder = host in self._rules.scan.folder_named_skills
        ways = [(a, path) for a in self._stack.assets if a.kind in _CALLED for path in self.paths(a)]
        for pattern in (*row.paths, *row.agent_paths):
            for asset, path in ways:
                if match := match_any((pattern,), path):
                    name = asset.name
                    if asset.kind == "skill":
                        folder = posixpath.basename(posixpath.dirname(path))
                        name = folder if by_folder else asset.declared or folder
                    found[path[: match.start()]].append(Member(asset, name, path, in_plugin=False))
        return found

    def _settings(self, host: str, projects: list[str]) -> HostSettings:
        row = self._rules.health.listings[host]
        files = (self.file(posixpath.join(project, file)) for project in projects for file in row.settings)
        settings = HostSettings(self._tree, filter(None, files), row, self._rules.scan)
        self.notes += settings.notes
        self.notes += (
            f"{file} cannot be read, so its settings are not counted: {problem}."
            for file, problem in settings.unread.items()
            if file not in self._faulty
        )
        return settings

    def _enabled(self, settings: HostSettings) -> list[Asset]:
        """The assets of this repository's plugins that its own settings enable."""
        wanted = {key.partition("@")[0] for key, on in settings.table(ENABLED_PLUGINS).items() if is_true(on)}
        known = {name for name, _ in self._plugins.values()}
        if elsewhere := sorted(wanted - known):
            self.notes.append(f"Enabled, but not in this folder and so not counted: {', '.join(elsewhere)}.")
        return [asset for name, assets in self._plugins.values() if name in wanted for asset in assets]

    def _of_plugin(self, host: str, assets: Sequence[Asset]) -> list[Member]:
        row = self._rules.health.listings[host]
        kinds = (*row.kinds, "agent") if row.agent_paths else row.kinds
        return [
            Member(a, f"{a.namespace}:{a.name}" if a.namespace else a.name, a.id, in_plugin=bool(a.namespace))
            for kind in kinds
            for a in assets
            if a.kind == kind and (kind == "skill" or a.host in ("", host))
        ]

    def _by_plugin(self) -> dict[str, tuple[str, list[Asset]]]:
        """What lies in no host's folder, by its plugin or else its tree, with a name."""
        shared, scan = holders(self._stack), self._rules.scan
        found: dict[str, tuple[str, list[Asset]]] = {}
        for asset in self._stack.assets:
            hidden = (
                part.startswith(".") and (part in scan.host_folders or part in scan.private)
                for path in self.paths(asset)
                for part in path.split("/")
            )
            if asset.kind not in _CALLED or any(hidden):
                continue
            for bundle in shared.get(asset.id, ()):
                member = replace(asset, namespace=bundle.name)
                found.setdefault(bundle.key, (bundle.name, []))[1].append(member)
            if not shared.get(asset.id):
                folder = asset.tree if asset.plugin is None else asset.plugin
                found.setdefault(folder, (asset.namespace or folder, []))[1].append(asset)
        return {folder: (name, self._shipped(folder, assets)) for folder, (name, assets) in found.items()}

    def _shipped(self, folder: str, assets: list[Asset]) -> list[Asset]:
        """A plugin that has a `skills/` loads no skill beside it, unless a manifest says so."""
        own = posixpath.join(folder, _SKILLS)
        inside = {is_within(asset.id, own) for asset in assets if asset.kind == "skill"}
        if assets[0].plugin != folder or inside != {True, False}:
            return assets
        named = {own, *(joined(folder, path) for path in self._listed_skills)}
        return [
            asset
            for asset in assets
            if asset.kind != "skill"
            or any(way in named for path in (asset.id, *asset.links) for way in (path, *ancestors(path)))
        ]

    def _manifest_hosts(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for asset in self._stack.assets:
            for name, host in self._rules.scan.hosts.items() if asset.kind == "registry" else ():
                if any(file.endswith(host.manifests) for file in asset.files):
                    found.setdefault(asset.tree, []).append(name)
        return found
