from trimtab_tui import tones
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines


class VIEW(View):
    def compose(self):
        self.l = Lines()
        yield self.l

    def show(self, state):
        self.l.show(len(state.board.gaps), lambda i, w: tones.text(state.board.gaps[i].name))
