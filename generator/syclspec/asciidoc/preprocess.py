"""`include::`, `ifdef::` and their kin: from files to one list of lines."""

import operator
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from syclspec.asciidoc import limits
from syclspec.asciidoc.attributes import ENTRY, REFERENCE, Attributes, read_attribute_list
from syclspec.asciidoc.nodes import Problem, ProblemKind
from syclspec.errors import SyclspecError
from syclspec.source import Line, Sources

_DIRECTIVE = re.compile(r"(\\?)(ifdef|ifndef|ifeval|endif|include)::([^\[]*+)\[(.*)\]$")
_DIRECTIVE_STARTS = ("if", "endif::", "include::", "\\if", "\\endif::", "\\include::")
_TELLING = frozenset("ie\\-.+/`:")  # what a directive, a delimiter or an entry starts with
_VERBATIM = re.compile(r"(?:-{4,}|\.{4,}|\+{4,}|/{4,})$|```(?!`)")
_COMPARISON = re.compile(r"([^=!<>]++)(==|!=|<=|>=|<|>)(.+)")
_OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_TAG = re.compile(r"\b(tag|end)::([^\s\[]{1,200}+)\[\]")
_RANGE = re.compile(r"(\d{1,9})(\.\.(-1|\d{1,9})?)?")


def project_root(path: Path, root: Path | None = None) -> Path:
    return Sources().project_root(path, root)


class Preprocessor:
    def __init__(
        self, path: Path, root: Path | None, attributes: Mapping[str, str], sources: Sources
    ) -> None:
        self.lines: list[Line] = []
        self.problems: list[Problem] = []
        self.sources: dict[str, tuple[str, ...]] = {}
        self._path, self._root, self._sources = path, root, sources
        self._attributes = Attributes(sources.name(path), attributes)
        self._conditions: list[tuple[Line, str, bool]] = []  # opener, its names, whether it holds
        self._verbatim: str | None = None  # the delimiter of the block that we are in
        self._open_files: list[Path] = []
        self._includes = self._characters = self._line_count = 0
        self._run(path, self._load(path))
        for line, _, _ in self._conditions:
            self._report(
                "conditional", line, "This condition is never ended.", "End it with `endif::[]`."
            )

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
        return source.lines

    def _run(self, path: Path, lines: list[Line]) -> None:
        self._open_files.append(path)
        for line in lines:
            if not self._conditions and line.text[:1] not in _TELLING and "{" not in line.text:
                self.lines.append(line)
                continue
            in_comment = self._verbatim is not None and self._verbatim[0] == "/"
            if (
                line.text.startswith(_DIRECTIVE_STARTS)
                and not in_comment
                and (directive := _DIRECTIVE.match(line.text))
            ):
                self._obey(directive, line)
            elif self._active:
                self._emit(line)
        self._open_files.pop()

    @property
    def _active(self) -> bool:
        return not self._conditions or self._conditions[-1][2]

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
        elif name == "endif":
            self._end_condition(target, line)
        elif name == "ifeval":
            self._conditions.append((line, "", self._active and self._compare(content, line)))
        else:
            test = all if "+" in target else any
            scope = self._attributes.scope
            defined = test(scope.get(part) is not None for part in re.split("[+,]", target))
            holds = self._active and defined == (name == "ifdef")
            if not content:
                self._conditions.append((line, target, holds))
            elif holds:
                inner = Line(content, line.file, line.number, directive.start(4) + 1)
                if (include := _DIRECTIVE.match(content)) and include[2] == "include":
                    self._include(include[3], include[4], inner)
                else:
                    self._emit(inner)

    def _end_condition(self, target: str, line: Line) -> None:
        if not self._conditions:
            self._report("conditional", line, "This `endif` ends no condition.", "Remove it.")
            return
        opener, names, _ = self._conditions.pop()
        if target and target.lower() != names.lower():
            message = f"This `endif` does not match the condition on line {opener.number}."
            self._report("conditional", line, message, f"Write `endif::{names}[]`.")

    def _compare(self, expression: str, line: Line) -> bool:
        if not (comparison := _COMPARISON.match(expression)):
            remedy = "Compare two values, as in `ifeval::[{level} > 1]`."
            self._report("conditional", line, "This `ifeval` compares nothing.", remedy)
            return True
        left, right = (
            REFERENCE.sub("", self._attributes.scope.expand(side)).strip()
            for side in comparison.group(1, 3)
        )
        compare = _OPERATORS[comparison[2]]
        try:
            return bool(compare(float(left), float(right)))
        except ValueError:
            return bool(compare(left.strip("\"'"), right.strip("\"'")))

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
        lines = self._load(path)
        if "lines" in options:
            lines = _in_ranges(lines, options["lines"])
        elif tags := options.get("tags") or options.get("tag"):
            lines = list(_tagged(lines, re.split("[;,]", tags)))
            if not lines:
                message = f"`{written}` has nothing tagged `{tags}`."
                self._report("include", line, message, "Correct the tag.")
        offset = scope.level_offset
        if "leveloffset" in options:
            self._emit(line._replace(text=f":leveloffset: {options['leveloffset']}"))
        self._run(path, lines)
        if "leveloffset" in options:
            for text in ("", ":leveloffset!:", f":leveloffset: {offset}"):
                self._emit(line._replace(text=text))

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
        root = self._sources.project_root(self._path, self._root)
        try:
            path = self._sources.real_path(self._open_files[-1].parent / target)
            inside = path.is_relative_to(root)
            exists = inside and self._sources.is_file(path)
        except (OSError, RuntimeError, ValueError):  # a loop of links, or an impossible name
            inside, exists = True, False
        if not inside:
            message = f"`{target}` lies outside the project, `{self._sources.name(root)}`."
            remedy = "Move it into the project, or put a syclspec.toml above both files."
            self._report("include", line, message, remedy)
        elif not exists:
            if not optional:
                self._report("include", line, f"There is no file `{target}`.", "Correct the path.")
        elif any(path == self._sources.real_path(other) for other in self._open_files):
            self._report("include", line, f"`{target}` includes itself.", "Break the cycle.")
        else:
            return path
        return None

    def _report(self, kind: ProblemKind, line: Line, message: str, remedy: str) -> None:
        self.problems.append(Problem.at(kind, line, message, remedy))


def _in_ranges(lines: list[Line], ranges: str) -> list[Line]:
    spans = sorted(
        (int(first), int(first) if not dots else len(lines) if last in ("", "-1") else int(last))
        for first, dots, last in _RANGE.findall(ranges)
    )
    chosen: list[Line] = []
    for first, last in spans:
        chosen += lines[max(first - 1, chosen[-1].number if chosen else 0) : last]
    return chosen


def _tagged(lines: list[Line], tags: list[str]) -> Iterator[Line]:
    choices = {tag.lstrip("!"): not tag.startswith("!") for tag in tags}
    regions = [choices.get("**", not any(choices.values()))]
    for line in lines:
        if not (tag := _TAG.search(line.text)):
            if regions[-1]:
                yield line
        elif tag[1] == "tag":
            regions.append(choices.get(tag[2], choices.get("*", regions[-1])))
        elif len(regions) > 1:
            regions.pop()
