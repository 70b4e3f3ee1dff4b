"""What `marla train` reports, as data and in words."""

from typing import Any

from marla.cli.output import say, say_wrapped
from marla.learning import findings
from marla.learning.gains import Gains
from marla.learning.selection import Selection
from marla.learning.training import Training
from marla.text import counted

LISTED = 10


def compose(training: Training, selection: Selection, skipped: int, gains: bool) -> dict[str, Any]:
    before, fitted = training.before.means(), training.after.means()
    after = fitted if training.improved else before
    report: dict[str, Any] = {
        "games": training.games,
        "skipped": skipped,
        "positions": training.positions,
        "held_out_games": training.held_out_games,
        "held_out_positions": training.after.positions,
        "sentences": len(training.entries),
        "improved": training.improved,
        "loss_fitted": fitted["loss"],
    }
    for name in ("loss", "top1", "top3") if training.of_moves else ("loss",):
        report |= {f"{name}_before": before[name], f"{name}_after": after[name]}
    shifts = findings.moved_most(training, LISTED) if training.improved else []
    report["moved"] = [{"name": shift.entry.title, **shift._asdict()} for shift in shifts]
    for shift in report["moved"]:
        del shift["entry"]
    report["contradicted"] = [entry.sentence for entry in findings.contradicted(training)]
    report["never_fired"] = [entry.sentence for entry in findings.never_fired(training)]
    if selection.player is not None:
        report["players"] = dict(selection.matched.most_common())
        name = selection.player.title() if selection.player.islower() else selection.player
        report["differences"] = findings.differences(training, name, LISTED) if training.of_moves else []
    if gains:
        report["gains"] = gains_of(training)
    return report


def gains_of(training: Training) -> list[dict[str, Any]]:
    counts, weights = training.fit.counts, findings.mean_weights(training)
    rows = [
        {"name": entry.title, "gain": gain, "applies": int(fired) / counts.positions, "weight": weights[entry]}
        for entry, gain, fired in zip(training.entries, Gains(training).alone(), counts.fired, strict=True)
    ]
    return sorted(rows, key=lambda row: row["gain"], reverse=True)


def show(report: dict[str, Any], of_moves: bool) -> None:
    sentences = counted(report["sentences"], "maxim" if of_moves else "valuation")
    positions = counted(report["positions"], "position" if of_moves else "quiet position")
    say_wrapped(f"Studied {sentences} in {positions} of {counted(report['games'], 'game')}.")
    if "players" in report:
        names = "; ".join(f"{name} ({counted(games, 'game')})" for name, games in report["players"].items())
        say_wrapped(f"The player: {names}.")
    _show_held_out(report)
    _show_list("How the player differs", report.get("differences", []))
    _show_list("Moved most", [] if report.get("differences") else list(map(_shift_words, report["moved"])))
    witness = "The results" if not of_moves else "The player's moves" if "players" in report else "The masters"
    _show_list(f"{witness} contradict", report["contradicted"])
    _show_list("Never fired, and so left alone", report["never_fired"])
    if "gains" in report:
        say("\n   gain  applies  weight")
        for row in report["gains"]:
            say_wrapped(row["name"], f"{row['gain']:7.4f}  {row['applies']:7.1%}  {row['weight']:6.2f}  ")
    say()
    if report["written"]:
        say(f"Wrote {report['written']}.")
    elif report["improved"]:
        say("Nothing was written.")
    else:
        say_wrapped("The new weights did no better on the held-out games, so the weights stay as they were.")


def _show_held_out(report: dict[str, Any]) -> None:
    say(f"On the {counted(report['held_out_games'], 'game')} held out:")
    say(f"  {'loss':<26}{report['loss_before']:.4f} -> {report['loss_fitted']:.4f}")
    for name, words in (("top1", "move played comes first"), ("top3", "in the first three")):
        if f"{name}_before" in report and report["improved"]:
            say(f"  {words:<26}{report[f'{name}_before']:6.1%} -> {report[f'{name}_after']:6.1%}")


def _shift_words(shift: dict[str, Any]) -> str:
    case = f" ({shift['case']})" if shift["case"] else ""
    return f"{shift['case_before']:.2f} -> {shift['case_after']:.2f}  {shift['name']}{case}"


def _show_list(heading: str, lines: list[str]) -> None:
    if lines:
        say(f"\n{heading}:")
        for line in lines[:LISTED]:
            say_wrapped(line, "  - ")
        if lines[LISTED:]:
            say(f"  and {len(lines) - LISTED:,} more, which --json lists")
