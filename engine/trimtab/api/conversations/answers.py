"""What each moment of a conversation is answered with."""

import os
from collections.abc import Iterable
from pathlib import Path

from trimtab.api.conversations.conversation import Conversation
from trimtab.api.inputs.rules import RulesArgument, rules_for
from trimtab.hooks import messages
from trimtab.hooks.events import HookEvent
from trimtab.hooks.hosts import HookAnswer
from trimtab.hooks.messages import HookFault, HookMessage
from trimtab.hooks.watch import LAST_FOLDER, known_root
from trimtab.stack.model import Asset
from trimtab.stack.root import folders_up
from trimtab.storage.conversations import ConversationFiles
from trimtab.storage.kinds import FOLDER


def answer_to(event: HookEvent, rules: RulesArgument) -> HookAnswer:
    root = known_root(event, event.folder) or _root_of(Path(event.folder).resolve(), rules)
    # The folder follows the agent's shell, which may have left the stack or deleted where it stands.
    root = root or known_root(event, LAST_FOLDER)
    if not root:
        return HookAnswer()
    files = ConversationFiles(event, root)
    with files.locked():
        conversation = Conversation(event, root, files, rules)
        answer = {"start": _at_start, "before": _before, "after": _after, "end": _at_end}[event.moment](
            conversation, event
        )
        conversation.state.between_replies = event.moment == "end" and not answer.send_back
        conversation.save()
    return HookAnswer(*(text and f"Trimtab: {text}" for text in answer))


def _root_of(folder: Path, rules: RulesArgument) -> str:
    """The team's folder or the repository, else the folder with the assets. Never a whole home folder."""
    scan, home = rules_for(None, rules).scan, Path(os.path.expanduser("~")).resolve()  # noqa: PTH111
    above = [way for way in folders_up(folder) if folder.is_dir() and not home.is_relative_to(way)]
    instructions = [path for row in scan.formats.values() if row.kind == "instructions" for path in row.paths]
    for marks in ((FOLDER, ".git"), scan.host_folders, (*scan.asset_folders, *instructions)):
        for way in above:
            if any((way / mark).exists() for mark in marks):
                return str(way)
    return ""


def _at_start(conversation: Conversation, event: HookEvent) -> HookAnswer:
    if not conversation.is_new:
        conversation.look()
    return HookAnswer()


def _before(conversation: Conversation, event: HookEvent) -> HookAnswer:
    if conversation.state.between_replies:
        conversation.look()
    questions: list[str] = []
    if conversation.is_strict and event.host.asks and conversation.paths:
        diff = conversation.preview()
        touched = [
            change
            for change in diff.changes
            if any(
                side and conversation.paths & set(side.files) for side in (change.pair.old, change.pair.new)
            )
        ]
        questions = _unsaid(conversation, [*messages.halts(diff, touched), *messages.overrun(diff, touched)])
    notices = _tier_notices(conversation, _edited(conversation)) if event.host.tells_before else []
    return HookAnswer("\n".join(notices), "\n".join(questions))


def _after(conversation: Conversation, event: HookEvent) -> HookAnswer:
    if conversation.is_new:
        return HookAnswer("\n".join(_tier_notices(conversation, _edited(conversation))))
    diff, faults = conversation.look()
    parts = _tier_notices(conversation, [change.pair.old for change in diff.changes if change.pair.old])
    parts.append(messages.fault_list("This is now broken:", _new(conversation, faults, "told"), diff.rules))
    if conversation.is_strict:
        # Not every host can ask, and none can know beforehand what a shell command will change.
        unasked = _unsaid(conversation, messages.halts(diff, diff.changes))
        parts += [f"{text} Tell the person before you go on." for text in unasked]
    parts += _unsaid(conversation, messages.budget_notice(diff))
    return HookAnswer("\n".join(filter(None, parts)))


def _at_end(conversation: Conversation, event: HookEvent) -> HookAnswer:
    faults = [] if conversation.is_new else conversation.look()[1]
    left = [] if event.aborted else _new(conversation, [fault for fault in faults if fault.fails], "returned")
    heading = "Your edits left this broken. Mend it, or tell the person why it should stay:"
    return HookAnswer(send_back=messages.fault_list(heading, left, conversation.rules))


def _edited(conversation: Conversation) -> list[Asset]:
    stack = conversation.state.stack
    return [stack.by_id[stack.owners[path]] for path in sorted(conversation.paths) if path in stack.owners]


def _tier_notices(conversation: Conversation, assets: Iterable[Asset]) -> list[str]:
    stack, rules = conversation.state.stack, conversation.rules
    shared = (asset for asset in assets if messages.is_shared(asset, rules))
    return _unsaid(conversation, (messages.tier_notice(asset, stack, rules) for asset in shared))


def _unsaid(conversation: Conversation, found: Iterable[HookMessage]) -> list[str]:
    new = {key: text for key, text in found if key not in conversation.state.said}
    conversation.state.said.update(new)
    return messages.capped(list(new.values()), conversation.rules)


def _new(conversation: Conversation, faults: list[HookFault], how: str) -> list[HookFault]:
    new = [fault for fault in faults if f"{how} {fault.key}" not in conversation.state.said]
    conversation.state.said.update(f"{how} {fault.key}" for fault in new)
    return new
