from array import array

from marla.kernel.productions import Adviser
from marla.kernel.questions import Question
from marla.kernel.record import Record

def plies_where(question: Question, record: Record) -> array[int]: ...
def count_habits(
    adviser: Adviser, record: Record, white: bool, black: bool, chances: array[int], breaks: array[int]
) -> None: ...
