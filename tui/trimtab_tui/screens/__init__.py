"""The app's screens. Each is a package whose `VIEW` is imported when it is first shown."""

TABS = ("gaps", "compare", "stability", "pick", "studies", "stack", "plan", "health", "changes", "rules")
SCREENS = (*TABS, "diff", "review")


def screen_named(name: str) -> str:
    """`diff` is an older name of the Changes screen."""
    return "changes" if name == "diff" else name
