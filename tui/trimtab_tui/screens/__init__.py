"""The app's screens. Each is a package whose `VIEW` is imported when it is first shown."""

TABS = ("gaps", "compare", "stability", "studies", "stack", "plan", "health", "rules")
SCREENS = (*TABS, "review")
