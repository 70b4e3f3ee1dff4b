from array import array

from marla.kernel.questions import Question
from marla.kernel.record import Record

def plies_where(question: Question, record: Record) -> array[int]: ...
