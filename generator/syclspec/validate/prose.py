"""What a spec says outside its declarations: above all, how it limits a template's arguments."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from syclspec.checks import Prober
from syclspec.checks.samples import is_type
from syclspec.errors import SyclspecError
from syclspec.files import read_text
from syclspec.model import Declaration, TemplateParameter

# Limits are often given in running prose or in a comment, tied to no declaration. Erring towards
# "limited" can only turn a failure into a doubt.
_LIMITING = re.compile(
    r"\b(?:only|must|shall|should|may|can|cannot|where|when|if|unless|either|one of|is an?|are"
    r"|constrain|mandat|requir|restrict|support|participat|valid|allow|satisf|limit)",
    re.IGNORECASE,
)
_STRICTLY_LIMITING = re.compile(r"\b(?:only|must|shall|constrain|mandat|restrict)", re.IGNORECASE)
_CONDITIONAL = re.compile(
    r"\b(?:available|participat|only (?:provid|present|defin|declar|exist|support|enabl|for|when)"
    r"|(?:provided|present|defined|declared|exists|supported|enabled) (?:only|if|when))",
    re.IGNORECASE,
)


class Prose:
    def __init__(self, prober: Prober) -> None:
        self._prober = prober
        self._extension = prober.extension

    @cached_property
    def _lines(self) -> list[str]:
        files = {self._extension.file, *(each.file for each in self._extension.declarations)}
        lines: list[str] = []
        for file in sorted(files, key=lambda file: file != self._extension.file):
            try:
                lines += read_text(Path(file)).split("\n")
            except SyclspecError:
                continue  # a model that was not read from a file has only its requirements
        return lines

    @cached_property
    def _limited_words(self) -> frozenset[str]:
        # Code limits a type too, by asking for its members or making it a parameter's type.
        code = " ".join(each.signature for each in self._extension.declarations)
        typed = (p.type for d in self._extension.declarations for p in d.template_parameters or ())
        return self._words_near(_LIMITING).union(re.findall(r"(\w+)::", code), typed)

    @cached_property
    def _strictly_limited_words(self) -> frozenset[str]:
        return self._words_near(_STRICTLY_LIMITING)

    def _words_near(self, limiting: re.Pattern[str]) -> frozenset[str]:
        paragraphs = re.split(r"\n[ \t]*\n", "\n".join(self._lines))
        paragraphs += (each.text for each in self._extension.requirements)
        words: set[str] = set()
        for paragraph in paragraphs:
            if limiting.search(paragraph):
                marked = re.findall(r"`[^`\n]*`|//.*|/\*.*|\brequires\b.*", paragraph)
                is_code = "template" in paragraph and ";" in paragraph
                words.update(re.findall(r"\w+", " ".join(marked) if is_code else paragraph))
        return frozenset(words)

    @cached_property
    def declared_names(self) -> Mapping[str, Sequence[Declaration]]:
        names: dict[str, list[Declaration]] = {}
        for each in self._extension.declarations:
            names.setdefault(each.name, []).append(each)
        return names

    @cached_property
    def undeclared_words(self) -> frozenset[str]:
        words = frozenset(re.findall(r"\w{6,80}", "\n".join(self._lines).replace("\\", "")))
        return words.difference(self.declared_names)

    def limits(self, declaration: Declaration, parameter: TemplateParameter) -> bool:
        """Whether the spec may rule out some arguments for this template parameter."""
        # A number of dimensions is often talked about, and seldom limited.
        words = self._limited_words if is_type(parameter) else self._strictly_limited_words
        return parameter.name in words or self.is_conditional(declaration)

    def clause(self, declaration: Declaration, parameter: str) -> str:
        """The declaration's Constraints and Mandates without markup, if they name the parameter."""
        text = " ".join(re.findall(r"\w+|[!=<>]+", self._prober.constraints(declaration)))
        return text if re.search(rf"\b{re.escape(parameter)}\b", text) else ""

    def is_conditional(self, declaration: Declaration) -> bool:
        """Whether the declaration exists only for some template arguments, by the spec's word."""
        if self._prober.constraints(declaration) or "enable_if" in declaration.signature:
            return True
        nearby = self._lines[max(declaration.line - 4, 0) : declaration.line + 1]
        comments = " ".join(re.findall(r"//.*|/\*.*", "\n".join(nearby)))
        return (
            bool(re.search(r"(?i)\bonly\b", comments) or _CONDITIONAL.search(comments))
            or declaration.id in self._described_as_conditional
        )

    @cached_property
    def _described_as_conditional(self) -> frozenset[str]:
        clauses = self._extension.requirements
        return frozenset(each.declaration for each in clauses if _CONDITIONAL.search(each.text))
