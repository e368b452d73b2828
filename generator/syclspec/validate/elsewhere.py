"""Looking for what <sycl/sycl.hpp> does not give: in other headers, branches and namespaces."""

import os
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property

from syclspec.cpp import FUNCTIONS
from syclspec.implementations.header_index import HeaderIndex, Mention
from syclspec.implementations.implementation import Implementation
from syclspec.model import Declaration, Excerpt, Kind
from syclspec.toolchain.clang import precompiled_files
from syclspec.validate.cursors import tidy
from syclspec.validate.trials import Place, State, Trial

MAX_HEADERS = 8  # tried for one extension
_MAX_ALIKE = 20
_PRIVATE = re.compile(r"\b(?:detail|impl|internal)/|\.(?:inc|def|inl|ipp)>?$")


class Headers:
    """An implementation's headers, compiled or not."""

    def __init__(self, implementation: Implementation) -> None:
        self._implementation = implementation
        self.index = HeaderIndex(implementation)

    @cached_property
    def _included(self) -> frozenset[str]:
        real = precompiled_files(self._implementation)
        headers = map(str, self._implementation.headers)
        return frozenset(file for file in headers if file in real or os.path.realpath(file) in real)

    def spelt(self, file: str) -> str:
        """`<sycl/ext/acme/lanes.hpp>`."""
        for folder in (*self._implementation.include_dirs, self._implementation.header_dir):
            if file.startswith(f"{folder}/"):
                return f"<{file.removeprefix(f'{folder}/')}>"
        return file

    def further_headers(self, trials: Iterable[Trial], macro: str) -> list[str]:
        """Those that <sycl/sycl.hpp> does not include and that may have what is missing."""
        votes: Counter[str] = Counter()
        for name, scope in dict.fromkeys(each for trial in trials for each in _lacking(trial)):
            found = self.index.mentions(name, scope[-1] if scope else "", self._included)
            votes.update({each.file for each in found if _is_in(each, scope)})
        if (
            macro
            and (place := self.index.extension_macros.get(macro))
            and place[0] not in self._included
        ):
            votes[place[0]] += 1
        public: Counter[str] = Counter()
        for file, count in votes.items():
            public.update(dict.fromkeys(self._entrances(file), count))
        return sorted(public, key=lambda file: (-public[file], file))[:MAX_HEADERS]

    def _entrances(self, file: str, depth: int = 0) -> list[str]:
        """The headers that a user would include to get this one."""
        # A header generated from a spec cannot disagree with it; one that includes it may.
        is_generated = self.index.is_generated(file)
        if not is_generated and not _PRIVATE.search(self.spelt(file)):
            return [file]
        includers = [each for each in self.index.includers(file) if each not in self._included]
        found = [e for each in includers[:4] if depth < 3 for e in self._entrances(each, depth + 1)]
        return found or ([] if is_generated or depth else [file])

    def declares(self, file: str, trial: Trial) -> bool:
        name, scope = _sought(trial)
        return any(
            _is_in(each, scope) and file in self._entrances(each.file)
            for each in self.index.mentions(name, skip=self._included)
        )

    def uncompiled(self, trial: Trial) -> Mention | None:
        """A declaration of the name in a branch that host code in C++17 does not see."""
        if trial.state in {State.BLOCKED, State.UNSUITED}:
            mentions = (
                mention
                for name, scope in _lacking(trial)
                for mention in self.index.mentions(name, scope[-1])
                if mention.only and _is_in(mention, scope)
            )
            return next(mentions, None)
        name, scope = _sought(trial)
        files = {file for _, (file, _) in trial.neighbours}  # of its class and the class's bases
        found = [
            each
            for each in self.index.mentions(name, scope[-1] if scope else "")
            if _is_in(each, scope, or_base=each.file in files)
        ]
        unseen = [each for each in found if each.only]
        if trial.state is not State.REFUSED or not unseen:
            return next(iter(unseen), None)

        # The host has the name too, so the unseen one must be an overload that it has no twin for.
        def arity(mention: Mention) -> int:
            return _arity(self.index.excerpt(mention.file, mention.line).text, name)

        twins = Counter(arity(each) for each in found if each.is_alternative)
        spare = Counter(map(arity, unseen)) - twins
        wanted = len(trial.probe.declaration.parameters)
        return next(
            (each for each in unseen if arity(each) in spare and arity(each) >= wanted), None
        )

    def misspelling(self, trial: Trial, words: frozenset[str]) -> str | None:
        """The implementation's name, if the spec declares another but has this one in its text."""
        name, scope = _sought(trial)
        for close in get_close_matches(name, words - {name}, 3, 0.93):
            if any(
                _is_in(each, scope, or_base=not each.scope) for each in self.index.mentions(close)
            ):
                return close
        return None

    def homes(self, declaration: Declaration) -> list[str]:
        """The scopes that have a declaration's name."""
        mentions = self.index.mentions(declaration.name)
        scopes = (each.scope for each in mentions if each.scope[:1] == ("sycl",))
        return list(dict.fromkeys("::".join(each) for each in scopes))

    def nearest(self, trial: Trial, specified: Container[str]) -> Excerpt | None:
        """What the implementation has in a declaration's place, given the spec's names."""
        if trial.state is State.ABSENT:
            place = self._similar(trial, specified) or next(iter(trial.places), None)
        else:
            place = self.closest(trial)
        return self.index.excerpt(*place) if place else None

    def closest(self, trial: Trial) -> Place | None:
        """Among a refused call's candidates, the one that reads most like the spec's."""
        declaration = trial.probe.declaration

        def likeness(place: Place) -> tuple[bool, float]:
            text = self.index.excerpt(*place).text
            ours, theirs = (re.findall(r"\w+|\S", each) for each in (text, declaration.signature))
            return declaration.name.removeprefix("operator") in text, SequenceMatcher(
                None, ours, theirs
            ).ratio()

        if trial.check != "call" and trial.places:
            return trial.places[0]
        own = [place for place in trial.places if "/c++/" not in place[0]]
        if not own:
            name, scope = _sought(trial)
            own = [(m.file, m.line) for m in self.index.mentions(name) if _is_in(m, scope)]
        return max(own[:60], key=likeness, default=None)

    def _similar(self, trial: Trial, specified: Container[str]) -> Place | None:
        name, scope = _sought(trial)
        if not trial.places:
            return self._similar_in_namespace(name, scope, specified)
        members = {each: at for each, at in reversed(trial.neighbours) if each not in specified}
        is_enumerator = trial.probe.declaration.kind is Kind.ENUMERATOR
        close = get_close_matches(name, members, 1, 0.1 if is_enumerator else 0.6)
        return members[close[0]] if close else None

    def _similar_in_namespace(
        self, name: str, scope: tuple[str, ...], specified: Container[str]
    ) -> Place | None:
        """The name elsewhere, else one like it here, else one very like it elsewhere."""
        alike = [each for each in self.index.names_like(name) if each not in specified]
        searches = [
            (name, True),
            *((each, False) for each in get_close_matches(name, alike, _MAX_ALIKE, 0.5)),
            *((each, True) for each in get_close_matches(name, alike, _MAX_ALIKE, 0.8)),
        ]
        places = (
            (mention.file, mention.line)
            for sought, anywhere in searches
            for mention in self.index.mentions(sought)
            if (anywhere or mention.scope == scope) and self._is_declared(sought, mention)
        )
        return next(places, None)

    def _is_declared(self, name: str, mention: Mention) -> bool:
        """As against named in another declaration's type."""
        word = re.escape(name)
        pattern = rf"\b(?:class|struct|union|enum|define) (?:\w+ )?{word}\b|\b{word} ?[(=;,{{)\[]"
        return bool(re.search(pattern, f"{self.index.excerpt(mention.file, mention.line).text};"))


def _lacking(trial: Trial) -> list[tuple[str, tuple[str, ...]]]:
    """As `_sought`; or a name that a declaration's types use, in each scope that may have it."""
    if trial.state not in {State.BLOCKED, State.UNSUITED}:
        return [_sought(trial)]
    message = tidy(trial.error.message) if trial.error else ""
    if found := re.search(r" in (?:namespace )?'([\w:]+)", message):
        scope = tuple(found[1].split("::"))
        return [] if scope[0] == "std" else [(trial.missing, scope)]
    parts = tuple(trial.probe.declaration.scope.split("::"))
    return [(trial.missing, parts[:length]) for length in range(len(parts), 0, -1)]


def _sought(trial: Trial) -> tuple[str, tuple[str, ...]]:
    """The name that a trial did not find or could not use, and the scope that should have it."""
    declaration = trial.probe.declaration
    parts = tuple(declaration.scope.split("::")) if declaration.scope else ()
    name = trial.missing or declaration.name
    if name in parts and name != declaration.name:
        # What is missing is its class, or a namespace. A header that has the rest has that too.
        parts = (*parts, declaration.name)
        classes = 1 if declaration.parent or declaration.extends_core else 0
        last = max(parts.index(name), len(parts) - 1 - classes)
        return parts[last], parts[:last]
    if declaration.kind is Kind.MACRO:
        return name, ()
    is_operator = declaration.kind in FUNCTIONS and name.startswith("operator")
    return ("operator" if is_operator and not name[8:9].isalnum() else name), parts


def _is_in(mention: Mention, scope: Sequence[str], *, or_base: bool = False) -> bool:
    if not scope or not mention.scope:  # a fragment that is included inside its scope has none
        return not scope or or_base
    return mention.scope[-2:] == tuple(scope[-2:]) or (or_base and "detail" in mention.scope)


def _arity(text: str, name: str) -> int:
    depth = commas = 0
    listed = text.partition(name)[2].partition("(")[2]
    for character in listed:
        depth += (character in "(<{[") - (character in ")>}]")
        commas += character == "," and depth == 0
        if depth < 0:
            break
    return 0 if listed.lstrip().startswith(")") else commas + 1
