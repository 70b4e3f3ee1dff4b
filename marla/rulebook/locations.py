"""Where rulebooks are: the shipped ones, the user's own, and whatever `-r` names."""

import os
from functools import cache
from pathlib import Path

from marla.errors import InputError
from marla.files import data_folder
from marla.resources import shipped

SUFFIX = ".maxims"
OWN_RULEBOOK_TEXT = "Include the standard maxims.\n"
NEW_RULEBOOK_TEXT = "Include the standard terms.\nInclude the standard valuations.\n"
_PARTS_OF_STANDARD = ("terms", "valuations", "habits", "former-terms", "judgement")
_NEVER_ALONE = ("search",)


@cache
def shipped_folder() -> Path:
    return shipped("maxims").resolve()


def shipped_names() -> list[str]:
    return sorted(path.stem for path in shipped_folder().glob(f"*{SUFFIX}") if path.stem not in _NEVER_ALONE)


def shipped_rulebooks() -> list[str]:
    """The shipped files that are rulebooks in their own right."""
    return [name for name in shipped_names() if name not in _PARTS_OF_STANDARD]


def shipped_path(name: str) -> Path:
    return shipped_folder() / f"{name}{SUFFIX}"


def is_shipped(path: Path) -> bool:
    return real(path).is_relative_to(shipped_folder())


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def own_rulebook() -> Path:
    """The default rulebook. Until something is taught, there is no such file."""
    return data_folder() / f"mine{SUFFIX}"


def locate(name: str | os.PathLike[str] | None) -> Path:
    """The file that `-r NAME` means, which may not exist. Only a string can be a shipped rulebook's name."""
    if name is None:
        name = os.environ.get("MARLA_RULEBOOK") or own_rulebook()
    if isinstance(name, str) and name.lower() in shipped_names():
        return shipped_path(name.lower())
    if not os.fspath(name) or "\0" in os.fspath(name):
        raise InputError(f"{name!r} is not the name of a rulebook.")
    path = Path(os.path.expanduser(name))
    if path.suffix == ".weights":
        raise InputError(f"{path} is a file of weights. Its rulebook is {path.with_suffix(SUFFIX)}.")
    with_suffix = Path(f"{path}{SUFFIX}")
    return with_suffix if not os.path.isfile(path) and os.path.isfile(with_suffix) else path


def included_by_words(words: str) -> Path | None:
    """The shipped file that `Include the WORDS.` means: "standard terms", "standard maxims", "thesis rulebook"."""
    match words.split():
        case ["standard", part] if (name := f"{part.removesuffix('s')}s") in _PARTS_OF_STANDARD:
            return shipped_path(name)
        case [name] | [name, "maxims" | "maxim" | "rulebook"] if name in shipped_names():
            return shipped_path(name)
    return None


def include_sentence(included: Path, including: Path) -> str:
    """The sentence by which one file includes another, and still will once both are moved."""
    if real(included).parent == shipped_folder():
        name = included.stem
        if name in ("primer", "habits"):
            return f"Include the {name}."
        return f"Include the standard {name}." if name in _PARTS_OF_STANDARD else f"Include the {name} maxims."
    try:
        target = Path(os.path.relpath(real(included), real(including).parent))
    except ValueError:  # they are on different drives
        target = real(included)
    return f'Include "{target.as_posix()}".'


def missing(path: Path) -> InputError:
    names = ", ".join(shipped_rulebooks())
    return InputError(
        f"There is no rulebook {path}. `marla teach -r` starts a new one, and these are shipped: {names}."
    )
