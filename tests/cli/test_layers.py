"""The check of the code's shape in `make lint` finds each thing that it is there to find."""

import shutil

from tests import layers
from tests.harness import ROOT, Case


class Layers(Case):
    def test_each_kind_of_breach_is_found(self):
        for top in "cmd", "core", "store":
            shutil.copytree(ROOT / top, self.scratch / top)
        self.assertEqual(list(layers.problems(self.scratch)), [])
        for name, line, problem in (
            ("core/protocol/turn.c", '#include "store/file.h"', "may not include"),
            ("core/text/text.c", '#include "core/rules/rules.h"', "may not include"),
            ("cmd/view/style.c", '#include "../cli/app.h"', "may not include"),
            ("core/match/game.c", '#include "core/match/match.h"', "include each other"),
            ("store/match/due.c", "txn_add(txn, match, entry, error);", "call each other"),
            ("cmd/move.c", "store_lock(store, error);", "only a transaction locks"),
            ("cmd/move.c", "match_json_format(copy, out);", "only a transaction saves"),
            ("core/match/clock.c", "time(NULL);", "no files, clock or randomness"),
            ("store/file.c", 'printf("");', "only cmd prints"),
        ):
            path = self.scratch / name
            path.write_text(path.read_text() + line + "\n")
            self.assertIn(problem, "\n".join(layers.problems(self.scratch)), line)
            shutil.copy(ROOT / name, path)
