"""The moving man never counts as a Y. That matters only to the moves of men that could be one."""

from marla.compiler.forms import Form, Shapes, Some, Touches, bit, conjunction, conjuncts
from marla.language import meaning as m


class Exemption:
    """`test` is the form with the moving man let back in. It means the same unless one of the `suspects` moves."""

    def __init__(self, shapes: Shapes, move: m.Variable, form: Form) -> None:
        self._shapes = shapes
        self._move = move
        self.suspects: list[m.Select] = []
        self.test = self._lifted(form)

    def _lifted(self, form: Form) -> Form:
        if not self._shapes.uses(form, self._move):
            return form
        match form:
            case m.And(parts) | m.Or(parts):
                return type(form)(tuple(map(self._lifted, parts)))
            case m.Not(inner):
                return m.Not(self._lifted(inner))
            case Some(man, inner):
                moves_him: Form = Touches(self._move, man, "ORIGIN")
                kept = [part for part in conjuncts(inner) if part != m.Not(moves_him)]
                if man.domain == m.MEN and len(kept) < len(conjuncts(inner)):
                    own = [part for part in kept if self._shapes.of(part).free == bit(man)]
                    self.suspects.append(m.Select(man, conjunction(own)))
                    return Some(man, conjunction(list(map(self._lifted, kept))))
                return Some(man, self._lifted(inner))
        return form
