"""What a heading in a page of notes says of the lines under it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_GRADES = {
    "Never": r"\bnever(?: ever)?\b",
    "Try not to": r"\btry not to\b|\btry to avoid\b",
    "Avoid": r"\b(?:mistakes?|errors?|blunders|bad habits|pitfalls)(?: to avoid)?\b",
    "Don't": r"\bdon'?ts?\b|\b(?:do|should|must) not\b|\bnot to do\b|\b(?:should|must)n't\b|\bavoid\b",
    "Always": r"\balways\b",
    "Prefer to": r"\btry to\b|\bprefer(?: to)?\b",
}
_WARNINGS = ("Never", "Try not to", "Avoid", "Don't")
_PHASES = {
    "opening": r"\bopenings?\b",
    "middlegame": r"\bmiddle[ -]?games?\b",
    "endgame": r"\bend(?:[ -]?game|ing)s?\b",
}
# Words that only say what the lines are about.
_TOPICS = """a about advice and basic basics beginner beginners bishop bishops center centre checklist chess class club
coach common development do do's dos during for game general golden good guidelines habits ideas important in junior
juniors key king kings knight knights lesson list material maxims misc miscellaneous more my notes of on other our part
pawn pawns piece pieces play principles queen queens remember reminders rook rooks rules safety should some strategy
structure students summary tactics ten the these things this tips to top trades trading week what you"""
_TOPIC_WORDS = frozenset(_TOPICS.split())
_COMMAND = re.compile(r"(?:never|always|don't|do not|avoid|try(?: not)? to(?: avoid)?|prefer)\b(.*)")
_POINTERS = frozenset(("do", "ever", "following", "in", "the", "these", "things", "this", "to"))
_GERUND = re.compile(r"(?!bring\b|swing\b|king\b)\w+ing\b", re.IGNORECASE)
_CONDITION = re.compile(r"(?:if|when|whenever|while|once|as|with|in|against|after|before)\b", re.IGNORECASE)
_SITUATION = re.compile(r"\b(?:if|when|against|as|white|black|ahead|behind|positions?|not|no|bad|wrong|worst|stop)\b")
_NEGATIVE = re.compile(r"(?:never|don['’]?t|do not|avoid|try not|no)\b", re.IGNORECASE)
_ANY_NEGATION = re.compile(r"\b(?:never|not|avoid|dont|\w+n['’]t)\b", re.IGNORECASE)
_GRADED = re.compile(r"(?:always|try to|prefer)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Heading:
    text: str
    grade: str = ""
    phase: str = ""
    condition: str = ""
    opening: str = ""  # the words that each line finishes
    is_unclear: bool = False  # it may change what the lines mean, in a way that is not known

    @property
    def governs(self) -> bool:
        return bool(self.grade or self.phase or self.condition or self.opening or self.is_unclear)

    @property
    def is_do_or_dont(self) -> bool:
        return bool(self.grade or re.fullmatch(r"(?i)do['’]?s?:?", self.text))

    @property
    def warns(self) -> bool:
        return self.grade in _WARNINGS


def heading_of(text: str, *, is_title: bool = False) -> Heading:
    bare = text.rstrip(":.…!,- ")
    rest = re.sub(r"\bdo'?s (?:and|&) don'?t'?s\b", "", bare.lower().replace("’", "'")).replace("don't's", "don'ts")
    grades = [grade for grade, pattern in _GRADES.items() if re.search(pattern, rest)]
    phases = [phase for phase, pattern in _PHASES.items() if re.search(pattern, rest)]
    grade = grades[0] if grades else ""
    command = _COMMAND.fullmatch(re.sub("|".join(_PHASES.values()), "", rest))
    if command and not _POINTERS.issuperset(command[1].split()):  # "Avoid trades" is advice in itself
        return Heading(text, is_unclear=True)
    rest = re.sub("|".join([_GRADES.get(grade, "$"), *_PHASES.values()]), "", rest)
    words = set(re.findall(r"[^\W\d_][\w']*", rest))
    is_kind_of_phase = phases and words & {"rook", "pawn", "queen", "knight", "bishop", "king", "piece"}
    if words <= _TOPIC_WORDS and not (phases[1:] or is_kind_of_phase):
        return Heading(text, grade, "".join(phases))
    if _CONDITION.match(bare):
        ending = re.search(rf",?\s+(?:{_GRADES[grade]})$", bare.replace("’", "'"), re.IGNORECASE) if grade else None
        condition = bare[: ending.start()] if ending else bare
        return Heading(text, grade * bool(ending), condition=condition.capitalize() if bare.isupper() else condition)
    if is_title and not (grades or phases or _SITUATION.search(rest) or text.endswith(":")):
        return Heading(text)
    return Heading(text, grade, is_unclear=True)


def guesses_at(heading: Heading) -> list[Heading]:
    """An unclear heading may be the start of each line's sentence, or name the positions that they are for."""
    bare = heading.text.rstrip(":.… ")
    opening = [Heading(heading.text, opening=bare)] * (bare != heading.text)
    return [*opening, Heading(heading.text, condition=f"In {bare.lower()}")]


def is_topic(text: str) -> bool:
    """Whether the words are no advice, and can only be a heading."""
    heading = heading_of(text)
    return not (heading.is_unclear or heading.condition or text.endswith((".", ",")))


def is_in_doubt(line: str, headings: Sequence[Heading]) -> bool:
    """Whether a line under a warning could as well be the remedy as the fault."""
    if any(heading.grade == "Avoid" for heading in headings):
        return not (_GERUND.match(line) or _NEGATIVE.match(line))
    has_grade = _GRADED.match(line) or (_ANY_NEGATION.search(line) and not _NEGATIVE.match(line))
    return bool(has_grade) and any(heading.warns for heading in headings)


def wordings(line: str, headings: Sequence[Heading]) -> list[str]:
    """The ways to say the line and its headings in one sentence, the likeliest first."""
    line = " ".join([*(each.opening for each in headings if each.opening), _uncapitalized(line)])
    lines = [line]
    grade = next((heading.grade for heading in reversed(headings) if heading.grade), "")
    if grade and not _NEGATIVE.match(line) and not _GRADED.match(line):
        opening = re.match(r"(?i)(?:if|when|whenever|in|with)\b[^,]*,\s*", line)
        start = opening[0] if opening else ""
        advice = _uncapitalized(line[len(start) :])
        is_gerund = _GERUND.match(advice)
        grades = ["Avoid"] if is_gerund and grade in _WARNINGS else [grade] + ["Avoid"] * (grade == "Don't")
        lines = [f"{start}{each.lower() if start else each} {advice}" for each in grades]
    for heading in reversed(headings):
        if heading.condition:
            lines = [f"{heading.condition}, {_uncapitalized(each)}" for each in lines]
        elif heading.phase and not re.search(_PHASES[heading.phase], line.lower()):
            lines = [_in_phase(each, heading.phase) for each in lines]
    return lines


def _in_phase(line: str, phase: str) -> str:
    if conditional := re.match(r"(?i)(?:if|when|whenever)\s+(?![^,]*\bor\b)", line):
        return f"If it is the {phase} and {line[conditional.end() :]}"
    return f"In the {phase}, {_uncapitalized(line)}"


def _uncapitalized(line: str) -> str:
    is_name = re.match(r"[KQRBN]x?[a-h]?[1-8]|O-O|I\b|White\b|Black\b", line)
    return line if is_name else line[:1].lower() + line[1:]
