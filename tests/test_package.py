"""What pyproject.toml and MANIFEST.in declare is what MARLA needs."""

import ast
import os
import re
import shlex
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from setuptools.command.egg_info import FileList

ROOT = Path(__file__).resolve().parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def by_name(requirements):
    return {requirement.name: requirement for requirement in map(Requirement, requirements)}


TO_BUILD = by_name(PYPROJECT["build-system"]["requires"])
TO_RUN = by_name(PYPROJECT["project"]["dependencies"] + PYPROJECT["project"]["optional-dependencies"]["cluster"])


def lower_bound(requirement):
    (bound,) = (clause.version for clause in requirement.specifier if clause.operator == ">=")
    return Version(bound)


@pytest.mark.skipif("MARLA_TEST_LOWEST" not in os.environ, reason="it is for `make lowest`")
def test_the_lower_bounds_are_the_versions_under_test():
    assert {name: Version(version(name)) for name in TO_RUN} == {name: lower_bound(TO_RUN[name]) for name in TO_RUN}


def test_the_readmes_first_command(tmp_path):
    command = shlex.split(re.search(r"^marla .*", README, flags=re.MULTILINE)[0])
    done = subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert command[-1] in (tmp_path / "mine.maxims").read_text()


def test_the_libraries_that_are_imported_are_those_declared():
    imported = set()
    for source in (ROOT / "marla").rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    libraries = imported - sys.stdlib_module_names - {"marla", "_typeshed"}
    libraries.add("backports.zstd")  # marla.games.unpack imports it by name
    assert {"dask" if name == "distributed" else name for name in libraries} == TO_RUN.keys()


def test_the_build_has_the_libraries_that_compile_rulebooks():
    assert all(TO_BUILD[name] == TO_RUN[name] for name in TO_BUILD.keys() & TO_RUN.keys())
    absent = dict.fromkeys(TO_RUN.keys() - TO_BUILD.keys())
    script = f"import sys; sys.modules.update({absent}); import marla.rulebook.prebuild, marla.language.syntax.earley"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_source_package_has_what_the_manual_refers_to(monkeypatch):
    monkeypatch.chdir(ROOT)
    packed = FileList()
    for line in Path("MANIFEST.in").read_text().splitlines():
        packed.process_template_line(line)
    needed = {Path("Makefile"), Path("docs/demo.sh"), Path("tests/conftest.py"), *Path("marla").rglob("*.h")}
    for page in (Path("README.md"), *Path("docs").glob("*.md")):
        text = page.read_text(encoding="utf-8")
        needed |= {Path(os.path.normpath(page.parent / link)) for link in re.findall(r"\]\(([\w./-]+)[#)]", text)}
        needed |= set(map(Path, re.findall(r"\b(?:benchmarks|tests|training)/[\w/]+\.[\w.]*\w", text)))
    # Setuptools adds these two by itself.
    assert needed - set(map(Path, packed.files)) == {Path("README.md"), Path("LICENSE")}
