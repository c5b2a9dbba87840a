"""Turn what settings, hook files, lock files and links point at into references."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter

from msgspec.structs import replace

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import AssetLayout
from trimtab.stack.model import Problem, Reference, Stack
from trimtab.stack.plugins import joined
from trimtab.stack.pointers.files import PointerFiles, PointerSource
from trimtab.stack.pointers.names import PointerNames, gone_reason
from trimtab.stack.pointers.paths import PointerPaths
from trimtab.stack.pointers.targets import PointerTarget
from trimtab.stack.trees import Tree, entry_at, real_path
from trimtab.stack.walk import EXCLUDED, IGNORED, LEFT_OUT

_REINSTALLED = "its source is remote, so an update installs it under this name again"


class PointerLinker:
    def __init__(
        self, tree: Tree, layout: AssetLayout, files: PointerFiles, rules: ScanRules, earlier: Stack | None
    ) -> None:
        self._tree, self._layout, self._files, self._rules = tree, layout, files, rules
        self._earlier = earlier
        self._paths = PointerPaths(tree, layout, rules, earlier)
        self.problems: list[Problem] = []
        """The scripts that a hook cannot run, once `merged` has been called."""

    def merged(self, found: Sequence[Reference]) -> list[Reference]:
        """The search's references and the pointers. Where both saw one place, an asset keeps the search's."""
        sources = self._files.sources
        searched: dict[str, list[Reference]] = {}
        for reference in found:
            if reference.file in sources:
                searched.setdefault(reference.file, []).append(reference)
        references = [reference for reference in found if reference.file not in sources]
        for source in sources.values():
            targets = source.targets if source.row.keys else self._into_assets(source)
            own = [reference for target in targets for reference in self._linked(source, target)]
            seen = searched.get(source.file, [])
            first, second = (seen, own) if source.asset else (own, seen)
            taken = {at for reference in first for at in range(reference.start, reference.end)}
            references += first + [r for r in second if taken.isdisjoint(range(r.start, r.end))]
        references += self._links() if self._layout.assets or self._earlier else ()
        return sorted(references, key=attrgetter("file", "start"))

    def may_be_absent(self, name: str, is_path: bool) -> bool:
        """Whether a clone lacks a skill or a path by design: it is installed, built, or ignored by git."""
        if not self._installed.isdisjoint(name.split("/")):
            return True
        return is_path and self._paths.may_be_absent(name)

    @cached_property
    def _installed(self) -> set[str]:
        """The skills that a lock file brings from other repositories, and that are not kept here."""
        locked = {t.value for s in self._files.sources.values() for t in s.targets if t.form == "remote-lock"}
        return (
            locked.difference(*(asset.names for asset in self._layout.assets.values())) if locked else locked
        )

    def _into_assets(self, source: PointerSource) -> list[PointerTarget]:
        """Workflows hold thousands of paths, and few of them have a part that is an asset's."""
        return [t for t in source.targets if not self._paths.last_parts.isdisjoint(t.value.split("/"))]

    @cached_property
    def _names(self) -> PointerNames:
        earlier = self._earlier.assets if self._earlier else ()
        return PointerNames(self._layout.assets.values(), earlier, self._files.enabled_plugins, self._rules)

    def _linked(self, source: PointerSource, target: PointerTarget) -> Iterator[Reference]:
        place = source.file, target.line, target.column, target.start, target.end, target.written
        reference = Reference(
            source.asset or source.file,
            "",
            *place,
            target.form,
            "certain",
            "",
            target.quote,
            namespace=target.namespace,
            key=target.key,
            in_code=True,
            pointer=source.name,
        )
        if target.kinds:
            yield from self._by_name(reference, source, target)
        elif found := self._by_path(replace(reference, origin="path"), source, target):
            if source.row.keys:
                yield found
            elif found.target or found.former:
                yield replace(found, source="", target=found.target or found.former, certainty="mention")

    def _by_name(
        self, reference: Reference, source: PointerSource, target: PointerTarget
    ) -> Iterator[Reference]:
        certainty, reason, assets = self._names.resolve(source, target)
        is_remote = target.form == "remote-lock"
        reference = replace(reference, certainty=certainty, reason=reason)
        if certainty == "dangling":
            reason += f"; {_REINSTALLED}" if is_remote else ""
            former = assets[0].id if assets else ""
            yield replace(reference, reason=reason, former=former, nearest=self._names.nearest(target))
        elif certainty == "external":
            yield reference
        else:
            for asset in assets:
                origin = "declared" if target.value == asset.declared else "stem"
                found = replace(reference, target=asset.id, origin=origin)
                yield replace(found, reason=_REINSTALLED, warning=_REINSTALLED) if is_remote else found

    def _by_path(
        self, reference: Reference, source: PointerSource, target: PointerTarget
    ) -> Reference | None:
        paths, required = (self._at_home if target.root == "home" else self._in_project)(source, target)
        # What installs a copy in the home folder sets its execute bit.
        is_run = target.form == "hook-program" and (required or target.root != "home")
        for path in paths:
            if (real := real_path(self._tree, path)) is not None:
                entry = entry_at(self._tree, real)
                if is_run and entry and entry.executable is False:
                    message = f"a hook runs {real} directly, but it is not executable"
                    self.problems.append(
                        Problem(source.file, target.line, source.asset, "script", message, script=real)
                    )
                return self._reaching(reference, real)
        if not paths or (target.form == "hook" and self._paths.has_other_ending(paths[0])):
            return None
        lost = target.required and self._paths.was_here(paths[0])
        return self._missing(reference, paths[0], required or lost)

    def _in_project(self, source: PointerSource, target: PointerTarget) -> tuple[list[str], bool]:
        """Where the path may lead, and whether it must."""
        folder = source.plugin if target.root == "plugin" else source.project
        required = target.required
        if folder is None:
            if target.root == "project":
                return [], False
            # A plugin's command runs in its user's project on most hosts, so this is a guess.
            folder = source.plugin if source.plugin is not None else source.project or ""
            required = required and not target.root and not target.form.startswith("hook")
            required = required or target.form == "hook-file"
        folders = [folder]
        if source.row.front_matter and not target.root:
            folders.append(posixpath.dirname(source.file))
        elif target.root == "file":
            folders = [posixpath.dirname(source.file)]
        return [path for folder in folders if (path := joined(folder, target.value))], required

    def _at_home(self, source: PointerSource, target: PointerTarget) -> tuple[list[str], bool]:
        """The same for `~/.claude/x`, in a repository that may be a person's dotfiles."""
        host_folder, _, rest = target.value.partition("/")
        if host_folder not in self._rules.host_folders or source.plugin in self._layout.plugins.names:
            return [], False
        is_that_folder = self._layout.listing.root_folder == host_folder
        if is_that_folder or source.project is None:
            path = joined("" if is_that_folder else source.plugin or "", rest)
        else:
            path = joined(source.project, target.value)
        return [path] if path else [], target.required and is_that_folder

    def _reaching(self, reference: Reference, real: str) -> Reference | None:
        asset = self._paths.owner(real)
        reason = "it is a path into that asset"
        return replace(reference, target=asset.id, target_file=real, reason=reason) if asset else None

    def _missing(self, reference: Reference, path: str, required: bool) -> Reference | None:
        paths = self._paths
        path = self._layout.listing.through_links(path)
        if gone := paths.former_owner(path):
            reason = gone_reason(gone)
        elif required and not paths.may_be_absent(path):
            reason = "the link leads nowhere" if reference.form == "symlink" else "there is no such file"
        else:
            # A rule about a file that a skill has yet to write still hangs on the skill's folder.
            return self._reaching(reference, path)
        return replace(
            reference,
            certainty="dangling",
            reason=reason,
            target_file=path,
            former=gone.id if gone else "",
            nearest=paths.nearest(path),
        )

    def _links(self) -> Iterator[Reference]:
        listing, rules = self._layout.listing, self._rules
        unfollowed = (s.path for s in listing.skipped if s.reason not in (IGNORED, EXCLUDED, LEFT_OUT))
        for link in (*listing.links, *unfollowed):
            written = self._paths.link_target(link)
            path = joined(posixpath.dirname(link), written) if written else None
            if not path or self._layout.formats.lies_in(link, rules.test_folders, ()):
                continue
            place = link, 1, 1, 0, len(written), written
            quote = f"{posixpath.basename(link)} → {written}"
            reference = Reference(
                link, "", *place, "symlink", "certain", "", quote, "path", pointer="symlink"
            )
            if (real := real_path(self._tree, link)) is not None:
                found = self._reaching(reference, real)
            else:
                parts = {*link.split("/"), *path.split("/")}
                loaded = not parts.isdisjoint((*rules.host_folders, *rules.asset_folders))
                found = self._missing(reference, path, loaded or bool(self._layout.formats.fit(link)))
            yield from [found] if found else []
