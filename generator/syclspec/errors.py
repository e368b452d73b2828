"""The one exception that means "the job could not be done"."""

from os import PathLike, fspath


class SyclspecError(Exception):
    """A cause, a remedy and, where there is one, the place. The CLI exits 2 on it."""

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        file: str | PathLike[str] | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(cause, remedy, file, line)
        self.cause = cause
        self.remedy = remedy
        self.file = None if file is None else fspath(file)
        self.line = line

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.file, self.line) if part is not None)
        return " ".join(part for part in (place, self.cause, self.remedy) if part)
