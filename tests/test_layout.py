"""What import-linter cannot see: cimports, and who may use the terminal."""

import graphlib
import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "marla"


def test_cython_declarations_have_no_circle():
    cimports = {
        ".".join(("marla", *path.relative_to(PACKAGE).with_suffix("").parts)): set(
            re.findall(r"^from (marla[\w.]*) cimport", path.read_text(encoding="utf-8"), re.MULTILINE)
        )
        for path in PACKAGE.rglob("*.pxd")
    }
    order = list(graphlib.TopologicalSorter(cimports).static_order())
    assert order.index("marla.kernel.board.bitboards") < order.index("marla.kernel.productions")
    kernel = [name for module, names in cimports.items() if module.startswith("marla.kernel") for name in names]
    assert all(name.startswith("marla.kernel") for name in kernel)


def test_only_the_command_line_uses_the_terminal():
    terminal = re.compile(r"^\s*(?:(?:from|import) (?:click|rich|prompt_toolkit)\b|print\()", re.MULTILINE)
    users = [path for path in PACKAGE.rglob("*.py") if terminal.search(path.read_text(encoding="utf-8"))]
    assert {path.relative_to(PACKAGE).parts[0] for path in users} == {"cli"}
