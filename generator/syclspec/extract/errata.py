"""Corrections from the configuration, applied as the spec is read."""

import re
from collections.abc import Iterator

from syclspec.asciidoc import Line
from syclspec.config import Erratum
from syclspec.cpp.entities import Entity


class Errata:
    def __init__(self, errata: tuple[Erratum, ...], extension: str) -> None:
        self._errata = [each for each in errata if each.extension.lower() == extension]
        self._applied: set[Erratum] = set()

    def corrected(self, lines: tuple[Line, ...]) -> tuple[Line, ...]:
        """The code with each replacement made, and every line still at its number."""
        for erratum in self._errata:
            if not (erratum.replace or "").strip() or erratum.declaration is None:
                continue
            code = "\n".join(line.text for line in lines)
            text = " ".join(re.sub(r"//.*", "", erratum.declaration).split())
            code, count = _pattern(erratum.replace or "").subn(
                lambda match, text=text: text + "\n" * match[0].count("\n"),  # type: ignore[misc]
                code,
            )
            if count:
                self._applied.add(erratum)
                pairs = zip(lines, code.split("\n"), strict=True)
                lines = tuple(line._replace(text=text) for line, text in pairs)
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
