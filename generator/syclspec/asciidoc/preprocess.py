"""`include::`, `ifdef::` and their kin: from files to one list of lines."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from syclspec.asciidoc import comparisons, limits, regions
from syclspec.asciidoc.attributes import ENTRY, REFERENCE, Attributes, read_attribute_list
from syclspec.asciidoc.nodes import Problem, ProblemKind
from syclspec.errors import SyclspecError
from syclspec.source import Line, Sources

_DIRECTIVE = re.compile(r"(\\?)(ifdef|ifndef|ifeval|endif|include)::([^\[]*+)\[(.*)\]$")
_DIRECTIVE_STARTS = ("if", "endif::", "include::", "\\if", "\\endif::", "\\include::")
_TELLING = frozenset("ie\\-.+/`:")  # what a directive, a delimiter or an entry starts with
_VERBATIM = re.compile(r"(?:-{4,}|\.{4,}|\+{4,}|/{4,})$|```(?!`)")
_MALFORMED_INCLUDE = re.compile(r"\s*[Ii]nclude:+ ?[^\s\[:]+\.\w+(\s?\[.*)?$")
_OTHER_MACRO = re.compile(r"(\w{5,9})::[^\s\[]+\.\w+\[.*\]$")
_CONFLICT = re.compile(r"([<>])\1{6}(?: .*)?$")

Correction = Callable[[list[Line]], list[Line]]


@dataclass
class _Condition:
    opener: Line
    names: str
    holds: bool
    start: int  # how many lines were hidden before it


def _is_malformed_include(text: str) -> bool:
    if "nclude:" in text:
        return _MALFORMED_INCLUDE.match(text) is not None
    macro = _OTHER_MACRO.match(text)
    return bool(macro and get_close_matches(macro[1], ["include"], cutoff=0.8))


class Preprocessor:
    def __init__(
        self,
        path: Path,
        root: Path | None,
        attributes: Attributes,
        sources: Sources,
        correct: Correction,
    ) -> None:
        self.lines: list[Line] = []
        self.problems: list[Problem] = []
        self.sources: dict[str, tuple[str, ...]] = {}
        self._path, self._sources, self._correct = path, sources, correct
        self._root = cache(lambda: sources.project_root(path, root))
        self._attributes = attributes
        self._conditions: list[_Condition] = []
        self._hidden: list[Line] = []  # by conditions
        self._verbatim: str | None = None  # the delimiter of the block that we are in
        self._open_files: list[Path] = []
        self._includes = self._characters = self._line_count = 0
        self._run(path, self._load(path))
        for condition in reversed(self._conditions):
            remedy = "End it with `endif::[]`."
            self._unbalanced(condition.opener, "This condition is never ended.", remedy, condition)

    def _load(self, path: Path) -> list[Line]:
        source = self._sources.read(path)
        self._characters += len(source.text)
        self._line_count += source.text.count("\n")
        if self._characters > limits.MAX_TOTAL_CHARACTERS or self._line_count > limits.MAX_LINES:
            raise SyclspecError(
                f"With its includes, the document is over the limit of {limits.MAX_LINES} lines "
                f"or {limits.MAX_TOTAL_CHARACTERS // 2**20} MiB.",
                "Split it, or include less.",
                self._path,
            )
        self.sources[source.name] = source.texts
        lines = self._correct(source.lines)
        if ">>>>>>>" in source.text or "<<<<<<< " in source.text:
            self._find_conflicts(lines)
        return lines

    def _find_conflicts(self, lines: list[Line]) -> None:
        is_open = False
        for line in lines:
            if marker := _CONFLICT.match(line.text):
                # Without a label, `<<<<<<<` is a page break.
                if line.text != "<<<<<<<" and not (is_open and marker[1] == ">"):
                    message = "This line marks a merge conflict that was not resolved."
                    remedy = "Keep one side of the conflict, and remove its markers."
                    self._report("conflict-marker", line, message, remedy)
                    is_open = marker[1] == "<"
                elif marker[1] == ">":
                    is_open = False

    def _run(self, path: Path, lines: list[Line]) -> None:
        self._open_files.append(path)
        for line in lines:
            text = line.text
            if not (self._conditions or text[:1] in _TELLING or "{" in text or "nclude:" in text):
                self.lines.append(line)
                continue
            in_comment = self._verbatim is not None and self._verbatim[0] == "/"
            if (
                line.text.startswith(_DIRECTIVE_STARTS)
                and not in_comment
                and (directive := _DIRECTIVE.match(line.text))
            ):
                self._obey(directive, line)
            elif not self._active:
                self._hidden.append(line)
            else:
                if not in_comment and _is_malformed_include(text):
                    message = "This line is not a valid include, so nothing was included."
                    remedy = "Write `include::FILE[]`, from the start of the line."
                    self._report("include-broken", line, message, remedy)
                self._emit(line)
        self._open_files.pop()

    @property
    def _active(self) -> bool:
        return not self._conditions or self._conditions[-1].holds

    def _emit(self, line: Line) -> None:
        text = line.text
        if self._verbatim is not None:
            if text == self._verbatim:
                self._verbatim = None
        elif delimiter := _VERBATIM.match(text):
            above = self.lines[-1].text if self.lines else ""
            if not (text[0] in "-+" and above[:1].isalnum() and abs(len(above) - len(text)) < 2):
                self._verbatim = delimiter[0]
        elif entry := ENTRY.match(text):
            self._attributes.assign(entry[1], entry[2] or "", line.file, line.number)
        elif "{" in text:
            self._attributes.scope.expand(text)  # so that too much expansion is refused now
        self.lines.append(line)

    def _obey(self, directive: re.Match[str], line: Line) -> None:
        escaped, name, target, content = directive.groups()
        if escaped:
            if self._active:
                self._emit(line.after(1))
        elif name == "include":
            if self._active:
                self._include(target, content, line)
            else:
                self._hidden.append(line)
        elif name == "endif":
            self._end_condition(target, line)
        elif name == "ifeval":
            holds = self._active and self._compare(content, line)
            self._conditions.append(_Condition(line, "", holds, len(self._hidden)))
        else:
            test = all if "+" in target else any
            scope = self._attributes.scope
            defined = test(scope.get(part) is not None for part in re.split("[+,]", target))
            holds = self._active and defined == (name == "ifdef")
            if not content:
                self._conditions.append(_Condition(line, target, holds, len(self._hidden)))
            elif holds:
                inner = Line(content, line.file, line.number, directive.start(4) + 1)
                if (include := _DIRECTIVE.match(content)) and include[2] == "include":
                    self._include(include[3], include[4], inner)
                else:
                    self._emit(inner)

    def _end_condition(self, target: str, line: Line) -> None:
        if not self._conditions:
            self._unbalanced(line, "This `endif` ends no condition.", "Remove it.")
            return
        condition = self._conditions.pop()
        if target and target.lower() != condition.names.lower():
            message = (
                f"This `endif` does not match the condition on line {condition.opener.number}."
            )
            self._unbalanced(line, message, f"Write `endif::{condition.names}[]`.", condition)

    def _compare(self, expression: str, line: Line) -> bool:
        holds = comparisons.holds(expression, self._attributes.scope)
        if holds is None:
            remedy = "Compare two values, as in `ifeval::[{level} > 1]`."
            self._unbalanced(line, "This `ifeval` compares nothing.", remedy)
        return holds is not False

    def _unbalanced(
        self, line: Line, message: str, remedy: str, condition: _Condition | None = None
    ) -> None:
        start = condition.start if condition else len(self._hidden)
        hidden, self._hidden[start:] = self._hidden[start:], []
        self.problems.append(Problem("conditional-unbalanced", line, message, remedy, hidden))

    def _include(self, written: str, attribute_list: str, line: Line) -> None:
        scope = self._attributes.scope
        options = read_attribute_list(scope.expand(attribute_list))
        path = self._find(scope.expand(written), "optional" in options.get("opts", ""), line)
        if path is None:
            return
        self._includes += 1
        if len(self._open_files) > limits.MAX_INCLUDE_DEPTH or self._includes > limits.MAX_INCLUDES:
            raise SyclspecError(
                f"Includes go past the limit of {limits.MAX_INCLUDE_DEPTH} deep "
                f"or {limits.MAX_INCLUDES} in all.",
                "Include less.",
                line.file,
                line.number,
            )
        lines = self._chosen(self._load(path), options, written, line)
        offset = scope.level_offset
        if "leveloffset" in options:
            self._emit(line._replace(text=f":leveloffset: {options['leveloffset']}"))
        self._run(path, lines)
        if "leveloffset" in options:
            for text in ("", ":leveloffset!:", f":leveloffset: {offset}"):
                self._emit(line._replace(text=text))

    def _chosen(
        self, lines: list[Line], options: dict[str, str], written: str, line: Line
    ) -> list[Line]:
        if "lines" in options:
            lines, missing = regions.in_ranges(lines, options["lines"])
            message, remedy = "`{}` has no line {}.", "Correct the range."
        elif tags := options.get("tag") or options.get("tags"):
            lines, missing = regions.tagged(lines, tags)
            message, remedy = "`{}` has nothing tagged `{}`.", "Correct the tag."
        else:
            return lines
        if missing:
            self._report("include-broken", line, message.format(written, missing[0]), remedy)
        return lines

    def _find(self, target: str, optional: bool, line: Line) -> Path | None:
        if unknown := REFERENCE.search(target):
            message = f"`{target}` was not included, because `{unknown[2]}` is not set."
            remedy = f"Set `{unknown[2]}` under `attributes` in the configuration."
            self._report("include-skipped", line, message, remedy)
            return None
        if "://" in target:
            message = f"`{target}` was not included, because nothing is downloaded."
            self._report("include-skipped", line, message, "Include a copy in the project.")
            return None
        root = self._root()
        try:
            path = self._sources.real_path(self._open_files[-1].parent / target)
            inside = path.is_relative_to(root)
            exists = inside and self._sources.is_file(path)
        except (OSError, RuntimeError, ValueError):  # a loop of links, or an impossible name
            inside, exists = True, False
        if not inside:
            message = f"`{target}` lies outside the project, `{self._sources.name(root)}`."
            remedy = "Move it into the project, or put a syclspec.toml above both files."
            self._report("include-broken", line, message, remedy)
        elif not exists:
            if not optional:
                self._report(
                    "include-broken", line, f"There is no file `{target}`.", "Correct the path."
                )
        elif any(path == self._sources.real_path(other) for other in self._open_files):
            self._report("include-broken", line, f"`{target}` includes itself.", "Break the cycle.")
        else:
            return path
        return None

    def _report(self, kind: ProblemKind, line: Line, message: str, remedy: str) -> None:
        self.problems.append(
            Problem(kind, line, message, remedy, in_code=self._verbatim is not None)
        )
