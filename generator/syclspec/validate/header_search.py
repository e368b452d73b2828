"""Looking in the headers' text for what a compilation does not give."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from syclspec.cpp import FUNCTIONS
from syclspec.implementations.header_index import HeaderIndex, Mention
from syclspec.implementations.implementation import Implementation
from syclspec.model import Declaration, Kind
from syclspec.toolchain.clang import precompiled_files
from syclspec.toolchain.clang_cursors import Place
from syclspec.validate.clang_messages import searched_scope
from syclspec.validate.trials import State, Trial

MAX_HEADERS = 8  # tried for one extension
_PRIVATE_HEADER = re.compile(r"\b(?:detail|impl|internal)/|\.(?:inc|def|inl|ipp)>?$")

Scope = tuple[str, ...]


class HeaderSearch:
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
            votes.update({each.file for each in found if is_in(each, scope)})
        place = self.index.extension_macros.get(macro) if macro else None
        if place and place[0] not in self._included:
            votes[place[0]] += 1
        public: Counter[str] = Counter()
        for file, count in votes.items():
            public.update(dict.fromkeys(self._entrances(file), count))
        return sorted(public, key=lambda file: (-public[file], file))[:MAX_HEADERS]

    def _entrances(self, file: str, depth: int = 0) -> list[str]:
        """The headers that a user would include to get this one."""
        # A header generated from a spec cannot disagree with it; one that includes it may.
        is_generated = self.index.is_generated(file)
        if not is_generated and not _PRIVATE_HEADER.search(self.spelt(file)):
            return [file]
        includers = [each for each in self.index.includers(file) if each not in self._included]
        found = [e for each in includers[:4] if depth < 3 for e in self._entrances(each, depth + 1)]
        return found or ([] if is_generated or depth else [file])

    def declares(self, header: str, trial: Trial) -> bool:
        name, scope = sought(trial)
        found = self.index.mentions(name, skip=self._included)
        return any(is_in(each, scope) and header in self._entrances(each.file) for each in found)

    def in_branch(self, trial: Trial, branches: Sequence[str]) -> Mention | None:
        """A declaration of what the trial lacks, in a branch of one of these kinds."""
        files = {file for _, (file, _) in trial.members}  # of its class and the class's bases
        for name, scope in _lacking(trial):
            found = self.index.mentions(name, scope[-1] if scope else "")
            found = [each for each in found if is_in(each, scope, or_base=each.file in files)]
            unseen = [each for each in found if each.only in branches]
            unseen = [each for each in unseen if not _is_among(each, trial.places)]
            # The host has the name too, so there must be an overload that it has no twin for.
            twins = sum(each.is_alternative for each in found) * (trial.state is State.REFUSED)
            if len(unseen) > twins:
                return unseen[0]
        return None

    def homes(self, declaration: Declaration) -> list[str]:
        """The other scopes that have a declaration's name, those most like its own first."""
        own = declaration.scope.split("::")
        mentions = self.index.mentions(declaration.name)
        scopes = dict.fromkeys(each.scope for each in mentions if each.scope[:1] == ("sycl",))
        ranked = sorted(scopes, key=lambda each: len({*each} ^ {*own}))
        return ["::".join(each) for each in ranked if list(each) != own]


def _indexed_name(name: str) -> str:
    return "operator" if name.startswith("operator") and not name[8:9].isalnum() else name


def sought(trial: Trial) -> tuple[str, Scope]:
    """The name that a trial did not find or could not use, and the scope that should have it."""
    declaration = trial.declaration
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
    return (_indexed_name(name) if declaration.kind in FUNCTIONS else name), parts


def is_in(mention: Mention, scope: Scope, *, or_base: bool = False) -> bool:
    if not scope or not mention.scope:  # a fragment that is included inside its scope has none
        return not scope or or_base
    return mention.scope[-2:] == scope[-2:] or (or_base and "detail" in mention.scope)


def _is_among(mention: Mention, places: Sequence[Place]) -> bool:
    """Whether it was compiled after all."""
    return (mention.file, mention.line) in places


def _lacking(trial: Trial) -> list[tuple[str, Scope]]:
    """As `sought`; or a name that a declaration's types use, in each scope that may have it."""
    if trial.state not in {State.BLOCKED, State.UNSUITED}:
        return [sought(trial)]
    if not (trial.missing and trial.error):
        return []
    if scope := searched_scope(trial.error):
        return [] if scope[0] == "std" else [(trial.missing, scope)]
    parts = tuple(trial.declaration.scope.split("::"))
    return [(trial.missing, parts[:length]) for length in range(len(parts), 0, -1)]
