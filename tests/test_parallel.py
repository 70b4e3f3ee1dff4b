import pytest

from marla.parallel import submitted_ahead


@pytest.mark.parametrize("ahead", [0, 3, 20])
def test_tasks_come_in_order_with_only_so_many_submitted_ahead(ahead):
    submitted = []
    tasks = (submitted.append(number) or number for number in range(10))
    seen = [(task, len(submitted)) for task in submitted_ahead(tasks, ahead)]
    assert seen == [(number, min(10, number + 1 + ahead)) for number in range(10)]
