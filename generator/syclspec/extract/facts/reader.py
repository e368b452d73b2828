"""Giving each sentence to the readers that may understand it, and tying their claims down."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from syclspec.cpp import CLASSES, FUNCTIONS, Resolver, identifiers
from syclspec.cpp import constraints as required_expressions
from syclspec.extract.facts import constraints, guarantees, notices, results
from syclspec.extract.facts.claims import Claim
from syclspec.extract.facts.exceptions import thrown
from syclspec.extract.facts.expressions import opaque, read_expression
from syclspec.extract.facts.provisos import with_provisos
from syclspec.extract.facts.sentences import Sentence, split_sentences
from syclspec.extract.facts.statements import Grammar
from syclspec.extract.facts.vocabulary import Glossary, Vocabulary
from syclspec.extract.items import Item, Prose, Snippet
from syclspec.extract.passages import Part, Passage
from syclspec.extract.sections import Zone
from syclspec.model.declarations import Declaration, Kind
from syclspec.model.extensions import Extension
from syclspec.model.facts import LIMITING, Condition, Fact, FactKind, Predicate, Term
from syclspec.model.spans import Span
from syclspec.source import Line

_Reading = list[tuple[Sentence, list[Claim]]]
_LABELLED = {
    "constraints": FactKind.CONSTRAINT,
    "mandates": FactKind.MANDATE,
    "preconditions": FactKind.PRECONDITION,
}


def read_facts(
    extension: Extension, passages: Sequence[Passage], items: Sequence[Item]
) -> tuple[Fact, ...]:
    reader = _FactReader(extension)
    sections = list(_normative_sections(items))
    for sentences, _ in sections:
        for sentence in sentences:
            reader.glossary.define(sentence)
    reader.read_passages(sorted(passages, key=lambda each: each.requirement is None))
    for declaration in extension.declarations:
        reader.read_signature(declaration)
    for sentences, snippets in sections:
        reader.read_section(sentences, snippets)
    order = {each.id: index for index, each in enumerate(extension.declarations)}
    return tuple(sorted(reader.facts, key=lambda fact: order.get(fact.declaration, -1)))


def _normative_sections(items: Sequence[Item]) -> Iterator[tuple[list[Sentence], list[Snippet]]]:
    for place, grouped in groupby(items, key=lambda item: item.place):
        if place.zone is Zone.NORMATIVE:
            within = list(grouped)
            prose = (each for each in within if isinstance(each, Prose) and each.form != "note")
            snippets = [each for each in within if isinstance(each, Snippet)]
            yield split_sentences([each.part for each in prose]), snippets


class _FactReader:
    def __init__(self, extension: Extension) -> None:
        self.facts: list[Fact] = []
        self.glossary = Glossary(extension.declarations)
        self._resolver = Resolver(extension)
        self._grammars: dict[Vocabulary, Grammar] = {}
        self._sentences: dict[tuple[Part, ...], list[Sentence]] = {}
        self._spans: dict[Sentence, Span] = {}
        self._claimed: set[tuple[str, Claim]] = set()
        self._in_passages: set[tuple[str, int]] = set()
        self._named: dict[str, list[Declaration]] = defaultdict(list)
        self._at_line: dict[tuple[str, int], list[Declaration]] = defaultdict(list)
        for each in extension.declarations:
            if each.kind in CLASSES and each.specialization is None:
                self._named[each.name].append(each)
            for mention in (each, *each.restatements):
                self._at_line[mention.file, mention.line].append(each)
        self._properties = [each for each in extension.declarations if each.kind is Kind.PROPERTY]
        self._plain = Grammar(Vocabulary((), (), (), "", self.glossary))

    def _grammar(self, declaration: Declaration) -> Grammar:
        vocabulary = Vocabulary.of(list(self._resolver.enclosing(declaration)), self.glossary)
        if vocabulary not in self._grammars:
            self._grammars[vocabulary] = Grammar(vocabulary)
        return self._grammars[vocabulary]

    def read_passages(self, passages: Sequence[Passage]) -> None:
        readings = [(each, self._read(each)) for each in passages]
        remarks: dict[str, list[str]] = defaultdict(list)
        for passage, read in readings:
            grammar = self._grammar(passage.declaration)
            if passage.kind != "returns":
                remarks[passage.declaration.id] += (
                    each.words
                    for each, claims in read
                    if not claims and constraints.names_argument(each, grammar)
                    if not any(constraints.unread_precondition(each, grammar, labelled=False))
                )
        for passage, read in readings:
            self._add_passage(passage, read, remarks[passage.declaration.id])

    def _add_passage(self, passage: Passage, read: _Reading, remarks: Sequence[str]) -> None:
        declaration, grammar = passage.declaration, self._grammar(passage.declaration)
        unread = [each.words for each, claims in read if not claims or _is_unknown(claims[0])]
        for sentence, claims in read:
            if not claims and declaration.kind in FUNCTIONS and passage.kind != "returns":
                is_labelled = passage.kind == "requires"
                claims += constraints.unread_precondition(sentence, grammar, labelled=is_labelled)
            if not claims and passage.requirement:
                claims.append(Claim(FactKind.NOT_UNDERSTOOD))
            for claim in claims:
                if sentence.words not in unread:
                    claim = with_provisos(claim, unread, remarks)
                self._add(claim, sentence, declaration, passage.requirement or "")
                for implied in results.inherited_preconditions(claim.code, grammar):
                    self._add(implied, sentence, declaration)

    def _read(self, passage: Passage) -> _Reading:
        """A sentence that starts with "Otherwise" is read with the one before, if that helps."""
        if passage.parts not in self._sentences:
            self._sentences[passage.parts] = split_sentences(passage.parts)
            self._in_passages |= {_start(part) for part in passage.parts}
        sentences, grammar = self._sentences[passage.parts], self._grammar(passage.declaration)
        if passage.kind not in {"constraints", "mandates"}:
            sentences = list(_with_plain_lists_opened(sentences))
        read: _Reading = []
        earlier: list[str] = []
        for each in sentences:
            claims = list(self._claims(each, passage, grammar, earlier))
            if read and read[-1][0].part is each.part and each.written.startswith("Otherwise"):
                both = replace(each, start=read[-1][0].start)
                joint = list(self._claims(both, passage, grammar, earlier))
                is_whole = not any(c.condition and c.condition.unknown_words for c in joint)
                if joint and is_whole and joint != read[-1][1]:
                    read.pop()
                    each, claims = both, joint
            read.append((each, claims))
            earlier.append(grammar.text(each))
        return read

    def _claims(
        self, sentence: Sentence, passage: Passage, grammar: Grammar, earlier: Sequence[str]
    ) -> Iterator[Claim]:
        declaration, text = passage.declaration, grammar.text(sentence)
        kind = _LABELLED.get(passage.kind)
        noticed = list(
            notices.notices(text, declaration.name, is_precondition=kind is FactKind.PRECONDITION)
        )
        yield from noticed
        # A comment has no label, so only its sentences that say so are constraints.
        if kind and passage.origin != "comment":
            is_reference = text.startswith("See ")
            if not (noticed or is_reference) or kind is FactKind.PRECONDITION:
                yield constraints.labelled_claim(kind, sentence, grammar)
            return
        exceptions = list(thrown(sentence, grammar, labelled=passage.kind == "throws"))
        yield from exceptions
        if not (exceptions or noticed):
            yield from constraints.unlabelled_claims(sentence, grammar)
        if declaration.kind in FUNCTIONS:
            for claim in results.equivalent(sentence, grammar, declaration):
                yield claim
                if _parameters_in(claim.code, declaration, grammar.vocabulary):
                    yield Claim(FactKind.LIMIT, code=claim.code)
            is_labelled = passage.kind == "returns"
            yield from results.returned(sentence, grammar, declaration, labelled=is_labelled)
        if declaration.kind in FUNCTIONS or declaration.kind is Kind.INFO_DESCRIPTOR:
            yield from results.bounded(sentence, grammar, labelled=passage.kind == "returns")
        if declaration.kind is Kind.PROPERTY:
            yield from notices.property_owners(text, declaration.name)
        if declaration.kind in CLASSES and not guarantees.may_mean_another(
            text, earlier, declaration.name, grammar
        ):
            for name, claim in guarantees.guaranteed(text, grammar):
                if name.rpartition("::")[2] in {"", declaration.name}:
                    yield _of_class(claim, declaration)

    def read_signature(self, declaration: Declaration) -> None:
        """Concepts and `requires` clauses are constraints, and a property's namespace its class."""
        claims = []
        for code in required_expressions(declaration):
            condition = read_expression(code, self._grammar(declaration).vocabulary)
            claims.append((code, Claim(FactKind.CONSTRAINT, condition or opaque(code))))
        if declaration.kind is Kind.PROPERTY:
            claims += ((declaration.scope, each) for each in notices.scope_owner(declaration.scope))
        for code, claim in claims:
            line = Line(code, declaration.file, declaration.line)
            self._add(claim, Sentence(Part("code", code, (line,)), 0, len(code)), declaration)

    def read_section(self, sentences: Sequence[Sentence], snippets: Sequence[Snippet]) -> None:
        """Sentences that name their subject, wherever in the normative text they stand."""
        lines = ((line.file, line.number) for snippet in snippets for line in snippet.lines)
        nearby = [each for line in lines for each in self._at_line.get(line, ())]
        for sentence in _with_plain_lists_opened(sentences):
            written = sentence.written
            for claim in notices.named_headers(written) if "/" in written else ():
                self._add(claim, sentence, None)
            if guarantees.HINT.search(written):
                self._read_guarantees(sentence)
            for each in self._properties if "propert" in written else ():
                if each.name in written:
                    for claim in notices.property_owners(self._plain.text(sentence), each.name):
                        self._add(claim, sentence, each)
            if listed := re.match(constraints.FOR_CLASSES, written):
                self._read_limit_of_classes(sentence, listed[1])
            elif (
                re.search(r" (?:must|shall|only) ", written)
                and _start(sentence.part) not in self._in_passages
            ):
                self._read_shared_limit(sentence, nearby)

    def _read_guarantees(self, sentence: Sentence) -> None:
        for name, claim in guarantees.guaranteed(self._plain.text(sentence), self._plain):
            named = self._named.get(name.rpartition("::")[2], ())
            found = [each for each in named if f"::{each.qualified_name}".endswith(f"::{name}")]
            if len(found) == 1:
                self._add(_of_class(claim, found[0]), sentence, found[0])

    def _read_limit_of_classes(self, sentence: Sentence, names: str) -> None:
        """ "For `lane` and `tile`, `T` must be ..."."""
        for name in re.findall(r"`(\w+)`", names):
            for each in self._named.get(name, ()):
                grammar = self._grammar(each)
                if said := re.search(r"`\w+` (?:must|shall) .*", grammar.text(sentence)):
                    condition = grammar.sentence(sentence, said[0])
                    if constraints.borne_on(condition, grammar.vocabulary):
                        self._add(Claim(FactKind.LIMIT, condition), sentence, each)

    def _read_shared_limit(self, sentence: Sentence, nearby: Sequence[Declaration]) -> None:
        """ "`T` must be ...", said once for all the templates of a section."""
        subject = re.match(r"(?:[\w-]+,? ){,8}?`(\w+)`", sentence.written)
        for each in nearby if subject else ():
            if any(
                parameter.name == subject[1]
                for parameter in each.template_parameters or ()
                if subject
            ):
                for claim in constraints.unlabelled_claims(sentence, self._grammar(each)):
                    if claim.kind in LIMITING:
                        self._add(claim._replace(kind=FactKind.LIMIT), sentence, each)

    def _add(
        self,
        claim: Claim,
        sentence: Sentence,
        declaration: Declaration | None,
        requirement: str = "",
    ) -> None:
        key = (declaration.id if declaration else "", claim)
        if key in self._claimed and not requirement:
            return
        self._claimed.add(key)
        parameters: set[str] = set()
        if declaration and claim.kind in LIMITING:
            vocabulary = self._grammar(declaration).vocabulary
            parameters = _limited(claim, declaration, vocabulary)
        if sentence not in self._spans:
            self._spans[sentence] = sentence.span
        self.facts.append(
            Fact(
                declaration=key[0],
                requirement=requirement,
                span=self._spans[sentence],
                words=sentence.words or sentence.code,
                parameters=tuple(sorted(parameters)),
                **claim._asdict(),
            )
        )


def _start(part: Part) -> tuple[str, int]:
    return (part.lines[0].file, part.lines[0].number) if part.lines else ("", 0)


def _with_plain_lists_opened(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """The items of a list that no words introduce are sentences like any other."""
    for sentence in sentences:
        if sentence.written or not sentence.items:
            yield sentence
        else:
            yield from (each for item in sentence.items for each in item)


def _is_unknown(claim: Claim) -> bool:
    return bool(claim.condition and claim.condition.predicate is Predicate.UNKNOWN)


def _limited(claim: Claim, declaration: Declaration, vocabulary: Vocabulary) -> set[str]:
    if claim.condition is None:
        return _parameters_in(claim.code, declaration, vocabulary)
    names = constraints.borne_on(claim.condition, vocabulary)
    for words in claim.condition.unknown_words:
        named = constraints.named_parameters(words, vocabulary)
        # Words that name no template parameter may be about any of them.
        is_open = not named or words.startswith("Otherwise")
        names |= (
            vocabulary.template_names if is_open else _parameters_in(words, declaration, vocabulary)
        )
    return names


def _parameters_in(code: str, declaration: Declaration, vocabulary: Vocabulary) -> set[str]:
    """The template parameters that code uses, also through the function's parameters."""
    names = set(identifiers(code))
    types = " ".join(each.type for each in declaration.parameters if each.name in names)
    return set(vocabulary.template_names & {*names, *identifiers(types)})


def _of_class(claim: Claim, declaration: Declaration) -> Claim:
    def named(condition: Condition) -> Condition:
        if condition.parts:
            return replace(condition, parts=tuple(map(named, condition.parts)))
        code = condition.subject.code.replace("()", f"({declaration.name})") or declaration.name
        return replace(condition, subject=Term(code))

    return claim._replace(condition=claim.condition and named(claim.condition))
