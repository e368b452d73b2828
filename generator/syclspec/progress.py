"""How long work tells its caller what it is doing."""

from collections.abc import Callable

Progress = Callable[[str], None]


class Step(str):
    """A line of progress that also holds its counts, from which a terminal draws a bar."""

    task: str
    done: int
    total: int

    def __new__(cls, task: str, done: int, total: int) -> "Step":
        step = super().__new__(cls, f"{task}: {done} of {total}")
        step.task, step.done, step.total = task, done, total
        return step


def silent(step: str) -> None:
    """The default: tell nobody."""
