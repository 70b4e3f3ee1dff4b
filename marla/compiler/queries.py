"""A phrase, a strategy or a condition to rows."""

from marla.compiler.logic import Logic
from marla.compiler.schedule import Schedule
from marla.kernel.tables import Tables
from marla.language import meaning as m


def compile_query(query: m.Select | m.Test, *, plain: bool = False) -> Tables:
    logic = Logic(plain)
    context, mover = logic.start(), -1
    if isinstance(query, m.Select):
        items = logic.selected(logic.rewriter.select(query, {}), context)
        answer = logic.squares(query.variable, items, context)
        if isinstance(query.variable.domain, m.Moves):
            mover = query.variable.domain.side
    else:
        answer = logic.truth(logic.rewriter.test(query, {}), context)
    schedule = Schedule(Tables())
    schedule.add_stage([answer])
    return schedule.finish(answer, mover)
