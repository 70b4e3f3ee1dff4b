"""The report card in the terminal."""

from marla.cli.output import heading, paragraph
from marla.coach.position import wording
from marla.coach.report_card import ReportCard


def print_card(card: ReportCard) -> None:
    heading(f"Report card for {card.player}")
    for line in card.summary:
        paragraph(line)
    for place, habit in enumerate(card.habits, 1):
        name, sentence = habit.maxim.name, wording(habit.maxim)
        heading(f"{place}. {name or sentence}")
        paragraph(f"{sentence} {habit.evidence}" if name else habit.evidence, "   ")
        for marked in habit.examples:
            paragraph(f"Game {marked.game}, {marked.title}: {marked.text}", "   - ")
            paragraph(marked.fen, "     ")
