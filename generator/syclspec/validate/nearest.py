"""The implementation's declaration that is most like one of the spec's."""

import re
from collections import Counter
from collections.abc import Container
from difflib import SequenceMatcher, get_close_matches

from syclspec.cpp import FUNCTIONS, tokenize
from syclspec.implementations.header_index import HeaderIndex, Mention
from syclspec.model import Kind
from syclspec.toolchain.clang_cursors import Place
from syclspec.validate.header_search import Scope, is_in, sought
from syclspec.validate.trials import State, Trial

MAX_SUGGESTIONS = 100  # for one extension; each compares a missing name with all others
_MAX_ALIKE = 20
_MAX_CANDIDATES = 100
_SHORTLIST = 6


class Nearest:
    def __init__(self, index: HeaderIndex, specified: Container[str]) -> None:
        """A name that is `specified` by the spec is no misspelling of another."""
        self._index = index
        self._specified = specified
        self._tokens: dict[Place, list[str]] = {}
        self._similar: dict[tuple[str, Scope], Place | None] = {}

    def place(self, trial: Trial) -> Place | None:
        first = next(iter(trial.places), None)
        if trial.state is State.ABSENT:
            return (self._similar_member(trial) if first else self._similar_name(trial)) or first
        is_call = trial.declaration.kind in FUNCTIONS and trial.state is State.REFUSED
        return self._candidate(trial) if not first or (is_call and trial.error) else first

    def _candidate(self, trial: Trial) -> Place | None:
        """Among a refused call's candidates, the one that reads most like the spec's."""
        places = [place for place in trial.places if "/c++/" not in place[0]]
        if not places:
            name, scope = sought(trial)
            places = [(m.file, m.line) for m in self._index.mentions(name) if is_in(m, scope)]
        name = trial.declaration.name.removeprefix("operator")
        wanted = tokenize(trial.declaration.signature)
        counts = Counter(wanted)

        def overlap(place: Place) -> tuple[bool, float]:
            tokens = self._tokens_at(place)
            shared = (Counter(tokens) & counts).total() / (len(tokens) + len(wanted))
            return any(name in each for each in tokens), shared

        def likeness(place: Place) -> tuple[bool, float]:
            return overlap(place)[0], SequenceMatcher(None, self._tokens_at(place), wanted).ratio()

        ranked = sorted(dict.fromkeys(places[:_MAX_CANDIDATES]), key=overlap, reverse=True)
        return max(ranked[:_SHORTLIST], key=likeness, default=None)

    def _tokens_at(self, place: Place) -> list[str]:
        if place not in self._tokens:
            self._tokens[place] = list(tokenize(self._index.excerpt(*place).text))
        return self._tokens[place]

    def _similar_member(self, trial: Trial) -> Place | None:
        members = {name: at for name, at in reversed(trial.members) if name not in self._specified}
        is_enumerator = trial.declaration.kind is Kind.ENUMERATOR
        close = get_close_matches(sought(trial)[0], members, 1, 0.1 if is_enumerator else 0.6)
        return members[close[0]] if close else None

    def _similar_name(self, trial: Trial) -> Place | None:
        key = sought(trial)
        if key not in self._similar and len(self._similar) < MAX_SUGGESTIONS:
            self._similar[key] = self._search(*key)
        return self._similar.get(key)

    def _search(self, name: str, scope: Scope) -> Place | None:
        """The name elsewhere, else one like it here, else one very like it elsewhere."""
        alike = [each for each in self._index.names_like(name) if each not in self._specified]
        searches = [
            (name, True),
            *((each, False) for each in get_close_matches(name, alike, _MAX_ALIKE, 0.5)),
            *((each, True) for each in get_close_matches(name, alike, _MAX_ALIKE, 0.8)),
        ]
        places = (
            (mention.file, mention.line)
            for each, anywhere in searches
            for mention in self._index.mentions(each)
            if (anywhere or mention.scope == scope) and self._is_declared(each, mention)
        )
        return next(places, None)

    def _is_declared(self, name: str, mention: Mention) -> bool:
        """As against named in another declaration's type."""
        word = re.escape(name)
        pattern = rf"\b(?:class|struct|union|enum|define) (?:\w+ )?{word}\b|\b{word} ?[(=;,{{)\[]"
        return bool(re.search(pattern, f"{self._index.excerpt(mention.file, mention.line).text};"))
