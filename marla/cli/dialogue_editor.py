"""The teaching dialogue's line editor, in which one key accepts an offer."""

from pathlib import Path

from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, merge_key_bindings

from marla.cli.line_editor import LineEditor
from marla.interactive.dialogue import Dialogue


class DialogueEditor(LineEditor):
    def __init__(self, dialogue: Dialogue, history: Path | None) -> None:
        super().__init__(dialogue, history=history)
        self._dialogue = dialogue
        keys = KeyBindings()
        for digit in "123456789":
            keys.add(digit, filter=self._accepts(digit))(self._accept)
        self._prompter.key_bindings = merge_key_bindings([self._prompter.key_bindings or KeyBindings(), keys])

    def _accepts(self, digit: str) -> Condition:
        return Condition(
            lambda: digit in self._dialogue.offers and not (self._earlier_lines or self._prompter.default_buffer.text)
        )

    def _accept(self, event: KeyPressEvent) -> None:
        event.current_buffer.insert_text(event.data)
        event.current_buffer.validate_and_handle()
