"""Reads a sentence together with the heading that stands over it."""

from contextlib import suppress

from marla.language.building.advice import GRADES
from marla.language.building.statements import StatementBuilder
from marla.language.problems import Doubt, Mistake
from marla.language.syntax.headings import FORBIDS, Heading
from marla.language.syntax.parser import Node, Parser
from marla.language.syntax.sentences import Sentence
from marla.language.syntax.tree import Statement

GRADE_WORDS = {"never": "never", "try_not": "try not to", "do_not": "don't", "always": "always", "prefer": "prefer to"}


def build_statement(sentence: Sentence, parser: Parser) -> Statement:
    def parse(opening: str) -> Node:
        """The opening takes the heading's place, so that offsets stay true."""
        text = opening.ljust(sentence.body) + sentence.text[sentence.body :]
        return parser.parse(text, "statement", 0, sentence.body_end)

    heading = sentence.heading
    if heading is None:
        return _built(parser.parse(sentence.text, "statement", sentence.body, sentence.body_end))
    try:
        node = parse("")
    except Mistake as mistake:
        with suppress(Mistake):
            return _built(parse(heading.words))  # "Avoid: doubled pawns"
        raise mistake from None
    statement, applied = _built(node), ""
    if heading.setting:
        try:
            statement, applied = _built(parse(f"{heading.setting},")), heading.setting
        except Mistake:
            if sentence.lead:  # else it is a name like any other
                message = f'the heading "{heading.setting}" is no condition that can be read, so this always applies'
                statement.doubts.append(Doubt(message, sentence.body))
    if heading.grade and _give_grade(statement, heading, node, sentence):
        applied = heading.words if applied else heading.words[len(heading.setting) :].lstrip(", ")
    if applied and sentence.former_name == heading.words:
        message = f'"{applied}" is now read as part of this sentence. The first release took it for a name'
        statement.doubts.append(Doubt(message, sentence.body))
    return statement


def _built(node: Node) -> Statement:
    builder = StatementBuilder()
    statement = builder.statement(node)
    builder.strategies.finish()
    return statement


def _give_grade(statement: Statement, heading: Heading, node: Node, sentence: Sentence) -> bool:
    """False if the sentence is left as it stands."""
    said = [part.which(*GRADES) for part in node.walk() if part.name == "advice"]
    if any(said) and not heading.forbids:
        return False
    if statement.verdict == "liability" or (all(each.warns for each in statement.advice) and _forbids(sentence)):
        return False
    is_mixed = len({advice.warns for advice in statement.advice}) != 1 or node.find("first")
    if heading.forbids and (is_mixed or statement.is_plan):
        word = GRADE_WORDS[heading.grade]
        message = f'the heading "{heading.words}" does not turn this round. Write "{word}" in the sentence itself'
        statement.doubts.append(Doubt(message, sentence.body))
        return False
    for advice in statement.advice:
        advice.grade, advice.warns = GRADES[heading.grade][0], advice.warns != heading.forbids
    return bool(statement.advice)


def _forbids(sentence: Sentence) -> bool:
    return FORBIDS.search(sentence.text, sentence.body, sentence.body_end) is not None
