"""Putting what was discovered into a rulebook."""

from marla.files import locked
from marla.learning.discovery.search import Discoveries
from marla.rulebook.editing import Destination, save_weights, teach


def adopt_findings(found: Discoveries, destination: Destination) -> None:
    with locked(destination.path):
        book = teach(destination, ["\n".join(finding.sentence for finding in found.findings)]).book
        entries = [entry for entry in book.maxims if entry in found.weights]
        weights = [weight for entry in entries for weight in found.weights[entry]]
        save_weights(book.with_weights(entries, weights), entries, destination)
