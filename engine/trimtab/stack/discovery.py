"""Find the assets among a tree's files, and which files speak for each."""

import posixpath
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.formats import FormatMatch, Formats, ancestors
from trimtab.stack.hosts import is_built_in
from trimtab.stack.model import Asset, FrontMatter, Skipped
from trimtab.stack.plugins import Plugins, is_marketplace
from trimtab.stack.walk import FileList

FIXTURE = "a fixture among tests, read for mentions only"
OTHER_PROMPT = "other-prompt"


class FilePlace(NamedTuple):
    """Where a file stands, which decides what its names mean."""

    file: str
    source: Asset | None
    """The asset that it speaks for."""
    plugin: str | None
    tree: str
    host: str


class AssetLayout:
    """The assets of a tree, still without dependents and tiers."""

    def __init__(
        self, listing: FileList, rules: ScanRules, front_matter: Callable[[str], FrontMatter]
    ) -> None:
        self.listing, self.formats = listing, Formats(rules)
        self.skipped: list[Skipped] = []
        self._rules, self._front_matter = rules, front_matter
        fits = {path: fit for path in listing.files if (fit := self._fit(path))}
        skills = {posixpath.dirname(path) for path, fit in fits.items() if fit.row.kind == "skill"}
        fits = {path: fit for path, fit in fits.items() if not self._is_fixture(fit, path, skills)}
        self._skills = {posixpath.dirname(p): p for p, fit in fits.items() if fit.row.kind == "skill"}
        manifests = self._manifests(fits)
        self.plugins = Plugins(manifests, rules.keys)
        self._skill_trees = {self.formats.tree(path, None) for path in self._skills.values()}
        fits = self._listed() | {p: fit for p, fit in fits.items() if self._stands_alone(fit, p)}
        pages = dict(self._other_pages(fits))
        fits |= pages
        members = self._members(fits, manifests)
        fits |= {path: manifests[path][0] for path in members if path in manifests}
        self.assets = {path: self._asset(path, fits[path], members[path]) for path in sorted(members)}
        self.owners = {file: path for path, files in members.items() for file in files}
        self.tentative = {*pages, *self._stray_templates(fits)}
        """Those that are assets only if an asset names them."""

    def place(self, file: str) -> FilePlace:
        owner = self.assets.get(self.owners.get(file, ""))
        if owner is None:
            plugin = self.plugins.holding(file)
            tree = self.formats.tree(file, plugin)
            return FilePlace(file, None, plugin, (plugin or "") if tree is None else tree, "")
        silent = file != owner.id and owner.kind == "skill" and self._is_silent(file, owner)
        return FilePlace(file, None if silent else owner, owner.plugin, owner.tree, owner.host)

    @cached_property
    def hosts(self) -> dict[str | None, list[str]]:
        """The hosts that each plugin has a manifest for; under None, all that the stack shows a sign of."""
        found: dict[str | None, set[str]] = {None: set()}
        for asset in self.assets.values():
            found[None].update(filter(None, map(self._host_of, (asset.id, *asset.links))), [asset.host])
            for name, host in self._rules.hosts.items() if asset.kind == "registry" else ():
                if any(file.endswith(host.manifests) for file in asset.files):
                    found.setdefault(asset.tree, set()).add(name)
                    found[None].add(name)
        return {plugin: sorted(hosts - {""}) for plugin, hosts in found.items()}

    def is_built_in(self, place: FilePlace, name: str, kinds: Collection[str]) -> bool:
        """Whether a host that reads this file brings an asset of that name."""
        paths = (place.file, *self.listing.aliases.get(place.file, ()))
        if any(part in self._rules.shared_by_hosts for path in paths for part in path.split("/")):
            # A stack with nothing but shared files could be for any host.
            hosts = self.hosts[None] if self.hosts[None] != [place.host] else []
        else:
            hosts = [*filter(None, (place.host, *map(self._host_of, paths)))]
            hosts = hosts or self.hosts.get(place.plugin, self.hosts[None])
        return is_built_in(name, kinds, hosts, self._rules)

    def _host_of(self, path: str) -> str:
        return next(filter(None, map(self._rules.host_folders.get, reversed(path.split("/")))), "")

    def _is_silent(self, file: str, skill: Asset) -> bool:
        folders = file[len(skill.folder) :].split("/")[:-1]
        return self.formats.is_silent(file) or any(name in self._rules.test_folders for name in folders)

    def _fit(self, path: str) -> FormatMatch | None:
        """The best format of the file, under its real path or under one that a link gives it."""
        own = self.formats.fit(path)
        if own and own.row.kind == "template" and self.formats.is_no_prompt(path):
            return None
        if path in self.listing.aliases and (own is None or own.row.loose or own.row.kind == "template"):
            fits = [own, *map(self.formats.fit, self.listing.aliases[path])]
            own = min(filter(None, fits), key=lambda fit: fit.rank, default=None)
        if own and own.stem and self.formats.is_silent(path):
            # `commands/changelog.md` is a command, where `commands/CHANGELOG.md` is a changelog.
            # People also spell a folder's README in lower case, so a command of that name needs its key.
            is_page = own.stem == "readme" and "description" not in self._front_matter(path).data
            return own if own.stem.islower() and not is_page else None
        return own

    def _is_fixture(self, fit: FormatMatch, path: str, skills: set[str]) -> bool:
        ways = (path, *self.listing.aliases.get(path, ()))
        if not all(self.formats.lies_in(way, self._rules.test_folders, skills) for way in ways):
            return False
        if not fit.row.loose:
            self.skipped.append(Skipped(path, FIXTURE))
        return True

    def _manifests(self, fits: dict[str, FormatMatch]) -> dict[str, tuple[FormatMatch, FrontMatter]]:
        found = {}
        for path, fit in sorted(fits.items(), key=lambda item: item[1].rank):
            if fit.row.kind == "registry":
                front = self._front_matter(path)
                # Other software has a plugin.json too: a bare one must stand beside assets, or list some.
                beside = (posixpath.join(fit.above, name) for name in self._rules.asset_folders)
                if posixpath.dirname(fit.path) != fit.above or (
                    self._skill_holding(path) in (None, "")
                    and (
                        any(folder in self.listing.folders for folder in beside)
                        or any(s.keys[-1] in self._rules.keys.entries for s in front.scalars)
                        or is_marketplace(fit, front)
                    )
                ):
                    found[path] = fit, front
        return found

    def _skill_holding(self, path: str) -> str | None:
        return next((folder for folder in ancestors(path) if folder in self._skills), None)

    def _stands_alone(self, fit: FormatMatch, path: str) -> bool:
        """Whether it is an asset of its own, rather than a skill's file or a page about an asset."""
        if fit.row.kind in ("skill", "registry"):
            return fit.row.kind == "skill"
        skill = self._skill_holding(path)
        if skill and not (skill in self.plugins.names and fit.above == skill and fit.row.loose):
            return False
        if not fit.row.loose:
            return True
        if fit.path.endswith(".toml") and "prompt" not in self._front_matter(path).data:
            return False
        in_docs = self.formats.lies_in(fit.path, self._rules.doc_folders, self._skills)
        return not in_docs or fit.above in self._skill_trees or fit.above in self.plugins.names

    def _other_pages(self, fits: dict[str, FormatMatch]) -> Iterator[tuple[str, FormatMatch]]:
        """The Markdown files in a host's folder that fit no format. Only a path can refer to one."""
        formats, row = self.formats, self._rules.formats[OTHER_PROMPT]
        for path in self.listing.files:
            if not path.endswith(".md") or path in fits or self._skill_holding(path):
                continue
            folder = next((above for above in ancestors(path) if formats.host(above)), None)
            if folder is None or formats.is_silent(path) or formats.is_no_prompt(path):
                continue
            if not formats.lies_in(path, self._rules.test_folders, self._skills):
                yield path, FormatMatch(OTHER_PROMPT, row, path, folder, "", 0)

    def _stray_templates(self, fits: dict[str, FormatMatch]) -> Iterator[str]:
        """Those in a templates/ folder with no other assets beside it, which may be an application's."""
        templates = {p: fit for p, fit in fits.items() if fit.row.kind == "template"}
        kinds = ("skill", "agent", "command", "prompt")
        trees = {*self.plugins.names, *(asset.tree for asset in self.assets.values() if asset.kind in kinds)}
        for path, fit in templates.items():
            in_folder = fit.above != posixpath.dirname(path)
            beside_assets = fit.above in trees or self._host_of(fit.path) or self.listing.root_folder
            if in_folder and not beside_assets and (fit.above or self._is_application):
                yield path

    @cached_property
    def _is_application(self) -> bool:
        """Whether a program stands at the root, or something other than prose in its templates/."""
        near = (path for path in self.listing.files if "/" not in path or path.startswith("templates/"))
        return any(path.endswith(self._rules.application_endings) for path in near)

    def _listed(self) -> dict[str, FormatMatch]:
        """The files that are assets only because a manifest says so."""
        rows = {row.kind: (name, row) for name, row in reversed(self._rules.formats.items()) if row.loose}
        found = {}
        for path in self.listing.files if self.plugins.listed else ():
            folder, _, name = path.rpartition("/")
            kind = self.plugins.listed.get(path) or self.plugins.listed.get(folder)
            is_page = kind and name.endswith(".md") and not self.formats.is_silent(path)
            if is_page and kind in rows and not self._skill_holding(path):
                found[path] = FormatMatch(*rows[kind], path, folder, name.removesuffix(".md"), 0)
        return found

    def _members(
        self, fits: dict[str, FormatMatch], manifests: dict[str, tuple[FormatMatch, FrontMatter]]
    ) -> dict[str, list[str]]:
        members = {path: [path] for path in fits}
        registries: dict[str, list[str]] = {}
        for path, (fit, _) in manifests.items():
            registries.setdefault(fit.above, []).append(path)
        members |= {paths[0]: paths for paths in registries.values()}
        for path in self.listing.files:
            if path not in fits and path not in manifests:
                folder = self._skill_holding(path)
                # A SKILL.md at the root of a whole collection does not own the repository.
                if folder or (folder is not None and len(self._skills) == 1):
                    members[self._skills[folder]].append(path)
        return members

    def _asset(self, path: str, fit: FormatMatch, files: list[str]) -> Asset:
        front, kind = self._front_matter(path), fit.row.kind
        links = tuple(self.listing.aliases.get(path, ()))
        plugin = self.plugins.holding(fit.path)
        tree = self._tree(fit, plugin, links)
        host = fit.row.host or self.formats.host(tree or self.listing.root_folder)
        declared, stem = front.text("name"), fit.stem
        namespace = next(iter(self.plugins.names[plugin]), "") if plugin is not None else ""
        if kind in ("skill", "registry"):
            stem = posixpath.basename(fit.above)
        name = declared or stem
        if fit.row.named_by == "path":
            name = path
        elif fit.row.named_by == "route":
            route = posixpath.dirname(fit.path[len(tree) :].lstrip("/")).split("/")[1:]
            name = ":".join([*route, stem])
        elif fit.row.named_by == "stem" or (kind == "skill" and host in self._rules.folder_named_skills):
            name = stem
        return Asset(
            id=path,
            kind=kind,
            name=name.removeprefix(f"{namespace}:") or path,
            format=fit.name,
            host=host,
            declared=declared,
            stem=stem,
            namespace=namespace,
            plugin=plugin,
            tree=tree,
            files=tuple(files),
            links=links,
            description=front.text("description"),
            front_matter=front,
        )

    def _tree(self, fit: FormatMatch, plugin: str | None, links: tuple[str, ...]) -> str:
        if fit.row.kind == "registry" or (fit.name == OTHER_PROMPT and not fit.stem):
            return fit.above
        for path in (fit.path, *links):
            if (tree := self.formats.tree(path, plugin)) is not None:
                return tree
        if fit.row.kind == "instructions":
            return posixpath.dirname(fit.path)
        return plugin or ""
