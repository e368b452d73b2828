"""Corrections from the configuration, applied as the spec is read."""

import re
from collections.abc import Iterator, Sequence

from syclspec.asciidoc import Line, Problem
from syclspec.config import Erratum
from syclspec.cpp.entities import Entity


class Errata:
    def __init__(self, errata: tuple[Erratum, ...], extension: str) -> None:
        self._errata = [each for each in errata if each.extension.lower() == extension]
        self._applied: set[Erratum] = set()

    def __bool__(self) -> bool:
        return bool(self._errata)

    def corrected(self, lines: tuple[Line, ...]) -> tuple[Line, ...]:
        """A block of code with each replacement made."""
        return tuple(self._replaced(lines, None)) if self._errata else lines

    def corrected_markup(self, problems: Sequence[Problem], lines: list[Line]) -> list[Line]:
        """A file with the replacements made that cover a faulty line of markup."""
        faulty = {problem.line.number for problem in problems if problem.line.file == lines[0].file}
        return list(self._replaced(lines, faulty))

    def _replaced(self, lines: Sequence[Line], only: set[int] | None) -> Sequence[Line]:
        """Every line keeps its number."""
        for erratum in self._errata:
            if not (erratum.replace or "").strip() or erratum.declaration is None:
                continue
            code = "\n".join(line.text for line in lines)
            text = " ".join(re.sub(r"//.*", "", erratum.declaration).split())
            pieces, done, first = [], 0, 1
            for match in _pattern(erratum.replace or "").finditer(code):
                pieces.append(code[done : match.start()])
                first += pieces[-1].count("\n")
                breaks = match[0].count("\n")
                applies = only is None or not only.isdisjoint(range(first, first + breaks + 1))
                if applies:
                    self._applied.add(erratum)
                pieces.append(text + "\n" * breaks if applies else match[0])
                done, first = match.end(), first + breaks
            texts = ("".join(pieces) + code[done:]).split("\n")
            lines = [line._replace(text=new) for line, new in zip(lines, texts, strict=True)]
        return lines

    def scope_of(self, name: str, entity: Entity | None = None) -> str | None:
        """The scope to use, unless the code has come to say the same."""
        for erratum in self._errata:
            if erratum.name == name and erratum.scope is not None:
                scope = erratum.scope.strip().removeprefix("::")
                if entity and "::".join((*entity.namespace, *entity.qualifier)) == scope:
                    return None
                self._applied.add(erratum)
                return scope
        return None

    def stale(self) -> Iterator[Erratum]:
        return (erratum for erratum in self._errata if erratum not in self._applied)


def _pattern(code: str) -> re.Pattern[str]:
    parts = re.findall(r"\w+|\S", code)
    start, end = (r"\b" if re.match(r"\w", part) else "" for part in (parts[0], parts[-1]))
    return re.compile(start + r"\s*".join(map(re.escape, parts)) + end)
