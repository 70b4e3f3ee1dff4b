"""An opening given as one side's moves, "As White, play the London: d4, Bf4 and e3.", as a strict plan."""

import re

SPARE_MOVES = 3
"""The plan may be put off so many moves, to recapture or to parry a threat. It then lapses."""

_SIDE = r"(?:as|with|when playing|playing|(?:if|when) you are) (?P<side>white|black)"
_OPENING = r"(?:always )?(?:play|open with|use) (?P<name>[^\W\d][\w'’ -]{0,40}?)"
_FORMS = [re.compile(rf"(?i){form} ?: ?(?P<moves>.+)") for form in (f"{_SIDE},? {_OPENING}", f"{_OPENING} {_SIDE}")]
_CONDITION = re.compile(r"(?i)\b(?:against|versus|vs|if|when|unless|after|only|not|never|or|either|any|one of)\b")
_BETWEEN_MOVES = re.compile(r"(?:[\s,;.…]|\b(?:and|then)\b|\b\d+\.)+")
_MOVE = re.compile(r"[KQRBN]?[a-h]?x?[a-h][1-8]")
_CASTLING = {"O-O": "castle kingside", "O-O-O": "castle queenside", "castle": "castle"}
_MIRRORED_RANKS = str.maketrans("12345678", "87654321")


def repertoire_plan(text: str) -> str | None:
    """None if the text is anything but a side, an opening's name and a list of that side's moves."""
    found = next(filter(None, (form.fullmatch(" ".join(text.split())) for form in _FORMS)), None)
    if not found or _CONDITION.search(found["name"]):
        return None
    side = found["side"].capitalize()
    moves = [move.replace("0", "O") for move in _BETWEEN_MOVES.split(found["moves"]) if move]
    if not moves or not all(move in _CASTLING or _MOVE.fullmatch(move) for move in moves):
        return None
    if re.search(r"\d\. ?[^\s.,;]+ (?!and |then )[^\s\d]", found["moves"]):  # "1. d4 d5" has both sides' moves
        return None
    # The language writes squares as White sees them.
    ranks = _MIRRORED_RANKS if side == "Black" else {}
    steps = [f"always {_CASTLING.get(move) or f'play {move.translate(ranks)}'}" for move in moves]
    plan = f"first {', then '.join(steps)}" if steps[1:] else steps[0]
    setting = f"If you are {side} and it is before move {len(moves) + 1 + SPARE_MOVES * (len(moves) > 1)}"
    return f"{setting}, {plan}, because that is {found['name']} ({', '.join(moves)})."
