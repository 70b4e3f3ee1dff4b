"""Motifs, by trying every ply and every man for each step."""

import itertools
from dataclasses import replace

from marla.language import meaning as m
from tests.reference.logic import domain_items, followed, passes
from tests.reference.scene import Scene


def first_plies(motif, board, moves):
    """The plies of the line at which the motif begins."""
    scenes = [Scene.of(board)]
    for move in moves:
        scenes.append(scenes[-1].after(move))
    scenes = [replace(scene, played=move) for scene, move in zip(scenes, moves, strict=False)]
    return {
        ply
        for steps in motif.combinations
        for ply in range(steps[0].side, 2 if steps[0].at_once else len(moves), 2)
        if ply < len(moves) and is_carried_out(steps, scenes[ply:], {})
    }


def is_carried_out(steps, scenes, bound):
    """Whether the first scene's move is the first step, and the others follow."""
    step, scene = steps[0], scenes[0]
    if any(bound[variable] is None for variable in step.given):
        return False
    for items in itertools.product(*(domain_items(scene, variable.domain) for variable in step.found)):
        now = bound | dict(zip(step.found, items, strict=True))
        fits = passes(scene, step.strategy.test, now | {step.strategy.variable: scene.played})
        if fits and (not steps[1:] or goes_on(steps, scenes, now)):
            return True
    return False


def goes_on(steps, scenes, bound):
    for gap in range(1, len(scenes)):
        bound = followed(scenes[gap - 1], scenes[gap - 1].played, bound)
        if m.Side(steps[0].side ^ gap % 2) is steps[1].side:
            if is_carried_out(steps[1:], scenes[gap:], bound):
                return True
            if not steps[1].later:
                break
    return False
