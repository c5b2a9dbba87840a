"""Make the pictures in this folder from the running app: python -m screenshots.make"""

import os
import re
import tempfile
from pathlib import Path

from tests.tui.driver import drive, make_app
from trimtab.api.inputs.demo import copy_demo
from trimtab.app_model.preferences import Preferences

HERE = Path(__file__).parent
SMALL, LARGE = (80, 24), (132, 34)

# Name: screen, keys, size and theme.
PICTURES = {
    "gaps": ("gaps", (), SMALL, "dark"),
    "stability": ("stability", (), SMALL, "dark"),
    "stability-wide": ("stability", ("H",), LARGE, "dark"),
    "pick": ("pick", (), SMALL, "dark"),
    "compare": ("compare", ("enter",), SMALL, "dark"),
    "studies": ("studies", (), SMALL, "dark"),
    "stack": ("stack", (), SMALL, "dark"),
    "stack-light": ("stack", ("down",), LARGE, "light"),
    "plan": ("plan", (), SMALL, "dark"),
    "changes": ("changes", (), SMALL, "dark"),
    "changes-wide": ("changes", ("down",), LARGE, "dark"),
    "health": ("health", (), SMALL, "dark"),
    "rules": ("rules", ("type:/gates.halt.above\n\n4\n",), SMALL, "dark"),
    "review": ("review", (), SMALL, "dark"),
}


def picture(screen, keys, size, theme):
    async def flow(driver):
        driver.app.open_folder.set(named_person="Ana")
        await driver.play(*keys)
        return driver.app.export_screenshot(simplify=True)

    with tempfile.TemporaryDirectory() as scratch:
        app = make_app(copy_demo(Path(scratch, "demo")), screen, preferences=Preferences(theme=theme))
        svg = drive(app, flow, size)
    # Without the web font, a picture asks nothing of the network.
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.S).replace(
        "Fira Code,", "Fira Code, Menlo, Consolas,"
    )


def main():
    os.environ.pop("NO_COLOR", None)
    for name, recipe in PICTURES.items():
        (HERE / f"{name}.svg").write_text(picture(*recipe), encoding="utf-8")
        print(f"screenshots/{name}.svg")


if __name__ == "__main__":
    main()
