"""Adds the shipped maxims' probes to what is built with the package, so that a first `why` is as quick as any."""

import sys
import zlib

from marla.coach.anatomy import PURPOSES, Anatomy
from marla.errors import InputError
from marla.language.problems import LanguageError
from marla.rulebook import cache, locations
from marla.rulebook import prebuild as rulebooks
from marla.rulebook.book import Rulebook


def prebuild() -> None:
    with cache.recording() as built:
        for name in locations.shipped_rulebooks():
            anatomy = Anatomy(Rulebook.load(name))
            for chunk in range(len(anatomy.chunks)):
                for purpose in PURPOSES:
                    anatomy.lens(chunk, purpose)
    for name, data in built.items():
        (cache.prebuilt_folder() / name).write_bytes(zlib.compress(data))


def main() -> None:
    try:
        rulebooks.prebuild()
        prebuild()
    except (InputError, LanguageError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
