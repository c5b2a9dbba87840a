"""The app's screens. Each is a package whose `VIEW` is imported when it is first shown."""

TABS = ("gaps", "compare", "stability", "pick", "studies", "stack", "plan", "health", "rules")
SCREENS = (*TABS, "diff", "review")


def tab_of(screen: str) -> str:
    """The view of the current diff belongs to the Plan tab."""
    return "plan" if screen == "diff" else screen
