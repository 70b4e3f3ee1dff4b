"""Headings that bear on the advice under them: `Never:`, `In the endgame:`, and both at once."""

import re
from typing import NamedTuple

_AVOIDED = r"(?:\w+ ){0,2}(?:to avoid|not to \w+|(?:to |you (?:should|must) )never \w+)"
GRADES = {
    "never": r"(?:you (?:should|must) )?never(?: ever)?(?: do(?: this| these| that)?)?|you must(?: not|n't)",
    "try_not": r"(?:try|prefer) not(?: to)?",
    "do_not": r"(?:do not|don'?t|you should(?: not|n't))(?: do(?: this| these| that))?|(?:the )?don'?ts|do nots"
    rf"|(?:try to |always )?avoid(?: this| these)?|beware(?: of)?|{_AVOIDED}",
    "always": r"(?:you (?:should|must) )?always(?: do(?: this| these| that)?)?|you must",
    "prefer": r"prefer(?: to)?",
}
_GRADE = "|".join(f"(?P<{grade}>{words})" for grade, words in GRADES.items())
_SETTING = r"(?:in|during|if|when|whenever|unless|as|with|against|after|before|until|once|while) .+?"
HEADING = re.compile(rf"(?:(?P<setting>{_SETTING})(?:,? |$))?(?:{_GRADE})?", re.IGNORECASE)
FORBIDS = re.compile(r"\b(?:never|avoid|beware|refrain|(?:do|should|must|try|prefer)(?: not|n['’]t))\b", re.IGNORECASE)
LONGEST = 200


class Heading(NamedTuple):
    setting: str  # "In the endgame"
    grade: str  # as in maxims.lark
    words: str

    @property
    def forbids(self) -> bool:
        return self.grade in ("never", "try_not", "do_not")


def heading_of(words: str) -> Heading | None:
    found = HEADING.fullmatch(words.replace("’", "'")) if 0 < len(words) <= LONGEST else None
    if not found:
        return None
    return Heading(found["setting"] or "", next((grade for grade in GRADES if found[grade]), ""), words)
