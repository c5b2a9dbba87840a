"""The `trimtab` command, also as `python -m trimtab_tui`."""

import gc
import os
import sys


def main() -> None:
    """A coding agent waits for the hook after every tool, so that is answered before click loads."""
    arguments = sys.argv[1:]
    if arguments[:1] in (["hook"], ["scan"]):
        gc.disable()  # these end too soon to need collecting
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from trimtab_tui.cli.hook_answer import print_answer

        print_answer(arguments[1:])
        os._exit(0)  # Python's orderly shutdown has nothing to do, and takes its time
    from trimtab_tui.cli.main import main as command_line

    command_line()


if __name__ == "__main__":
    main()
