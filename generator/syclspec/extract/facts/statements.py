"""The grammar of conditions: subjects, verbs, "and", "or", "if", and lists."""

import re
from collections.abc import Sequence
from functools import partial

from syclspec.cpp import identifiers, substitute
from syclspec.extract.facts.coordination import AND, OR, coordinated, members
from syclspec.extract.facts.expressions import comparison, one_of, read_expression, unknown
from syclspec.extract.facts.object_phrases import read_object_statement
from syclspec.extract.facts.pronouns import resolved
from syclspec.extract.facts.sentences import CODE, GAP, Sentence, code_in
from syclspec.extract.facts.type_phrases import TypePhrases
from syclspec.extract.facts.value_phrases import read_value, said_of_value
from syclspec.extract.facts.vocabulary import Vocabulary
from syclspec.model.facts import Condition, Facet, Predicate, Term, all_of, any_of, negation

_IT = r"(?:th(?:is|ese|e following|e) [\w ]{,30}?|\S+ )?"
_PRESENT = "(?:available|provided|present|defined|enabled)"
_PARTICIPATES = "participates? in overload resolution"
AVAILABLE = (
    rf"(?:(?:{_IT}(?:is |are |shall be )?(?:{_PRESENT} only|only {_PRESENT})"
    rf"|[^,]{{,40}}(?:only {_PARTICIPATES}|{_PARTICIPATES} only)|only)"
    r"(?: in the \S+ class specialization)?(?: (?:if|when|where)\b|(?= `))"
    rf"|{_IT}(?:is |are )?(?:{_PRESENT}|{_PARTICIPATES}) if and only if"
    rf"|{_IT}(?:(?:is |are )?not {_PRESENT}|(?:shall|does|do) not {_PARTICIPATES}) unless):?"
)
UNAVAILABLE = (
    rf"{_IT}(?:(?:is |are )?not {_PRESENT}|(?:shall|does|do) not {_PARTICIPATES}) (?:if|when)"
)
_MODAL = r"(?:must|shall|has to|have to|needs? to|(?:is |are )?(?:required|supposed?) to)"
_COPULA = (
    rf"(?:is|are|(?:{_MODAL}|(?:can|may) only)(?: also| each| both| all| either)?( not)?(?: "
    r"also)? be"
    r"|(cannot|may not) be|evaluates to|equals|consists of (?:0|zero|1|one) or more)"
    r"(?: both| each| all| also)?( not)?"
)
_VERB = (
    rf"(?:{_COPULA}|do(?:es)? not|{_MODAL} not"
    rf"|(?:{_MODAL} )?(?:ha(?:s|ve)|contains?|exceeds?|satisf(?:y|ies)|meets?|models?))"
)
_ASIDE = re.compile(
    r",? \(?as (?:defined|described|specified) (?:above|below"
    r"|(?:in|by) (?:[\w :.-]|\+|`[^` ]+`){1,60}?)\)?"
    r"(?=$|[,;]| and | or )| \((?:see|i\.e\.|e\.g\.) [^()]*\)"
)
_EXCEPTS = re.compile(
    r" (?:unless|except|otherwise|or (?:if|when)|or .* (?:is|are|must))\b|[,;] or "
)


class Grammar:
    """Reads conditions in one vocabulary. What it cannot read in just one way is UNKNOWN."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.types = TypePhrases(vocabulary)
        self._simple: dict[str, Condition | None] = {}
        self._conditions: dict[tuple[Sentence, str], Condition] = {}
        self._texts: dict[Sentence, str] = {}

    def text(self, sentence: Sentence) -> str:
        if sentence not in self._texts:
            text = _ASIDE.sub("", sentence.text(self.vocabulary.code_names))
            text = re.sub(r" \(((?:other than|except|excluding|but not) [^()]+)\)$", r" \1", text)
            self._texts[sentence] = resolved(text, self.vocabulary)
        return self._texts[sentence]

    def sentence(self, sentence: Sentence, text: str | None = None) -> Condition:
        """A sentence, or this last part of its text, with the list or code that it introduces."""
        key = (sentence, self.text(sentence) if text is None else text)
        if key not in self._conditions:
            self._conditions[key] = self._sentence(*key)
        return self._conditions[key]

    def _sentence(self, sentence: Sentence, text: str) -> Condition:
        if denial := re.fullmatch(rf"{UNAVAILABLE} (.+)", text, re.IGNORECASE):
            found = self.premise(denial[1])
            return negation(found) if found else unknown(sentence.words)
        text = re.sub(rf"^{AVAILABLE} ?", "", text, flags=re.IGNORECASE)
        if sentence.items:
            return self._list(sentence, text.rstrip(": ")) or unknown(sentence.words)
        if sentence.code and (not text or text.endswith(":")):
            found = None if text else read_expression(sentence.code.strip(), self.vocabulary)
            return found or unknown(f"{text} {sentence.code}".strip())
        return self.statement(text)

    def statement(self, text: str) -> Condition:
        text = re.sub(r"[,;]?(?: or| and)?$", "", text)
        return self.exact(text) or self._in_part(text) or unknown(text)

    def exact(self, text: str) -> Condition | None:
        """None unless all of it is understood."""
        if match := re.fullmatch(r"(?:if|when) (.+)", text, re.IGNORECASE):
            said, *otherwise = re.split(r"[.;,] [Oo]therwise,? ", match[1], maxsplit=1)
            for comma in list(re.finditer(r",? then |, ", said))[:8]:
                premise = self._compound(said[: comma.start()])
                rest = re.sub(rf"^{AVAILABLE} ?", "", said[comma.end() :], flags=re.IGNORECASE)
                if premise and (consequence := self._compound(rest)):
                    found = any_of([negation(premise), consequence])
                    if not otherwise:
                        return found
                    other = self._compound(otherwise[0])
                    return other and all_of([found, any_of([premise, other])])
            return None
        return self._compound(re.sub("^Either ", "either ", text)) or self._qualified(text)

    def premise(self, text: str) -> Condition | None:
        """What follows an "if". There, "A unless B" is a case of A, and no rule that B meets."""
        return self._qualified(text, is_premise=True) or self.exact(text)

    def _qualified(self, text: str, *, is_premise: bool = False) -> Condition | None:
        """ "A if B" and "A unless B", where neither has an "and" whose reach could be mistaken."""
        match = re.fullmatch(r"(.+?),? (if|when|unless) (.+)", text)
        if not match or match[1].endswith((" only", " and", " or")):
            return None
        consequence, premise = self.simple(match[1]), self.simple(match[3])
        if not (consequence and premise):
            return None
        applies = negation(premise) if match[2] == "unless" else premise
        return (
            all_of([consequence, applies])
            if is_premise
            else any_of([negation(applies), consequence])
        )

    def _compound(self, text: str) -> Condition | None:
        return coordinated(text, self._member)

    def _member(self, text: str) -> Condition | None:
        if text.startswith("either ") and (parts := members(text[7:], OR, self.simple)):
            return any_of(parts)
        if match := re.fullmatch(r"not (?:if|when) (.+)", text):
            return (found := self.simple(match[1])) and negation(found)
        return self.simple(text)

    def _in_part(self, text: str) -> Condition | None:
        """ "A and B", where B is plainly a statement of its own, shows that A is needed."""
        if _EXCEPTS.search(text) or re.match(r"(?:if|when|either) ", text, re.IGNORECASE):
            return None
        joints = re.finditer(rf",? and (?:if |when )?(?=(?:\S+ ){{,8}}?{_VERB} )", text)
        cuts = [0, *(place for joint in joints for place in joint.span()), len(text)]
        pieces = [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
        is_nested = any(re.search(r" (?:that|which|if) ", piece) for piece in pieces[:-1])
        if is_nested or not all(re.search(rf"(?:^| ){_VERB} ", piece) for piece in pieces):
            return None
        parts = [self._compound(piece) or unknown(piece) for piece in pieces]
        is_useful = any(part.predicate is not Predicate.UNKNOWN for part in parts)
        return all_of(parts) if is_useful else None

    def _list(self, sentence: Sentence, text: str) -> Condition | None:
        if match := re.fullmatch(
            rf"(.+?) {_COPULA} (?:one|any) of(?: the following| these)?(?: \w+)?", text
        ):
            subject = self.types.term(match[1])
            found = self.types.listed(subject, sentence) if subject else None
            return found and (negation(found) if any(match.groups()[1:]) else found)
        holds = (
            r"(?: conditions?)?(?: (?:is|are|must be) (?:met|true|satisfied)|(?: must)? holds?)?"
        )
        lead = re.fullmatch(
            r"(?:(all|both|(?:at least )?one|any|either) of )?(?:the following"
            rf"|these){holds}(?: for .+)?|",
            text,
            re.IGNORECASE,
        )
        if not lead:
            return None
        endings = {re.sub(r".* ", "", item[-1].written) for item in sentence.items[:-1]}
        if lead[1]:
            is_any = lead[1].lower() not in {"all", "both"}
        elif {"and", "or"} <= endings:
            return None
        else:
            is_any = "or" in endings
        return (any_of if is_any else all_of)(self.sentences(item) for item in sentence.items)

    def sentences(self, sentences: Sequence[Sentence]) -> Condition:
        return all_of(map(self.sentence, sentences))

    def simple(self, text: str) -> Condition | None:
        """A statement with one subject, or one list of subjects."""
        if text not in self._simple:
            self._simple[text] = (
                self._expression(text)
                or self._of_each(text)
                or self._pack_size(text)
                or self._quantified(text)
                or self._result_type(text)
                or self._predication(text)
                or read_object_statement(text, self.vocabulary)
            )
        return self._simple[text]

    def _expression(self, text: str) -> Condition | None:
        match = re.fullmatch(rf"({CODE})(?: (?:{_COPULA}|returns) `?(true|false)`?)?", text)
        if not match:
            return None
        code = code_in(match[1])
        # Standing alone, a name could as well be a member of a list of subjects.
        if not match[5] and not re.search(r"[=!]=|[<>]=| [<>] |&&|\|\||^[!(]|_v<|::value$", code):
            return None
        found = read_expression(code, self.vocabulary)
        is_negative = any(match.groups()[1:4]) != (match[5] == "false")
        return found and (negation(found) if is_negative else found)

    def _of_each(self, text: str) -> Condition | None:
        """A trait without its arguments: "`is_lane_v` is `true` for each type in `Ts`"."""
        match = re.fullmatch(
            r"`(?P<trait>[\w:]+_v)` (?:is|returns|must be) `?true`? for (?:each|every|all)"
            r"(?: (?:of )?(?:the )?types? (?:in|of))? `(?P<name>\w+)(?:\.\.\.)?`",
            text,
        )
        if match and match["name"] in self.vocabulary.types:
            return read_expression(f"{match['trait']}<{match['name']}>", self.vocabulary)
        return None

    def _pack_size(self, text: str) -> Condition | None:
        match = re.fullmatch(
            rf"(?:[Tt]he [\w ]*pack )?`(\w+)(?:\.\.\.)?` {_COPULA} (non-?)?empty", text
        )
        if not match or match[1] not in self.vocabulary.packs:
            return None
        operator = ">" if any(match.groups()[1:4]) != bool(match[5]) else "=="
        return comparison(Term(f"sizeof...({match[1]})"), operator, Term("0"))

    def _quantified(self, text: str) -> Condition | None:
        """ "Neither `T` nor `U` is", "none of the types in `Ts` is", "at least one of ..."."""
        match = re.fullmatch(
            r"(neither|none of(?: the types in)?|at least one of) (.+?) ((?:is|are) (?!not ).+)",
            text,
            re.IGNORECASE,
        )
        subjects = match and self._subjects(match[2], "and|n?or")
        if not (match and subjects):
            return None
        parts = [self._verb_phrase(each, match[3]) for each in subjects]
        if not all(parts):
            return None
        if match[1][0] in "Nn":
            return all_of(map(negation, filter(None, parts)))
        # What is said of a pack is said of each type in it.
        is_of_pack = any(each.code in self.vocabulary.packs for each in subjects)
        return None if is_of_pack else any_of(filter(None, parts))

    def _result_type(self, text: str) -> Condition | None:
        """ "`combine(x, x)` must return a value of type `T`"."""
        match = re.fullmatch(
            rf"(`\w+\(\S*\)`) (?:{_MODAL} return|returns) (?:a value of type|an?) ({CODE})", text
        )
        objects = dict(self.vocabulary.objects)
        if not (match and match[1][1:].partition("(")[0] in objects):
            return None
        call = substitute(code_in(match[1]), objects)
        return one_of(Term(f"std::decay_t<decltype({call})>"), code_in(match[2]))

    def _predication(self, text: str) -> Condition | None:
        verb = re.search(rf" (?={_VERB} )", text)
        if not verb:
            return None
        names, said = text[: verb.start()], text[verb.end() :]
        names = re.sub(
            r"^(?:both|(?:all|each|every)(?: of)?(?: (?:the )?types? (?:in|of))?) ",
            "",
            names,
            flags=re.I,
        )
        same = "(element type|number of elements|size)"
        if match := re.fullmatch(
            rf"(?:{_MODAL} )?(?:all )?(?:have the same {same}(?: and (?:the same )?{same})?"
            r"|(?:are|be) the same(?: type)?)",
            said,
        ):
            alike = [self._alike(names, each) for each in filter(None, match.groups())]
            alike = alike or [self._alike(names, "type")]
            return all_of(filter(None, alike)) if all(alike) else None
        if re.fullmatch(rf"(?:are|{_MODAL} be) (?:different|distinct) types", said):
            same_type = self._alike(names, "type")
            return negation(same_type) if same_type and not same_type.parts else None
        if " or " in names and re.match(rf"(?:{_MODAL} not|cannot|may not) ", said):
            return None  # "A or B must not be" may forbid it of both
        for joint, join in ((AND, all_of), (OR, any_of)):
            if subjects := self._subjects(names, joint):
                parts = [coordinated(said, partial(self._verb_phrase, each)) for each in subjects]
                return join(filter(None, parts)) if all(parts) else None
        return None

    def _alike(self, names: str, what: str) -> Condition | None:
        subjects = members(names, AND, self.types.term)
        if not subjects:
            return None
        if what == "size":
            subjects = [Term(f"sizeof({each.code})") for each in subjects]
        elif what != "type":
            facet = Facet.ELEMENT_TYPE if what == "element type" else Facet.ELEMENT_COUNT
            subjects = [Term(each.code, facet) for each in subjects]
        first, *others = subjects
        if "type" not in what:
            return all_of(comparison(other, "==", first) for other in others)
        return all_of(
            Condition(predicate=Predicate.ONE_OF, subject=other, values=(first,))
            for other in others
        )

    def _subjects(self, text: str, joint: str) -> list[Term] | None:
        if single := self._subject(text):
            return [single]
        found = members(text.removeprefix("either "), joint, self._subject)
        if found and found[0].facet is Facet.ELEMENT_TYPE:  # "the element type of A and B"
            return [Term(each.code, Facet.ELEMENT_TYPE) for each in found]
        return found

    def _subject(self, text: str) -> Term | None:
        vocabulary = self.vocabulary
        lower = text[:1].lower() + text[1:]
        if re.fullmatch(r"the (?:template )?parameter pack", lower):
            expanded = vocabulary.packs & {type_ for _, type_ in vocabulary.parameters}
            packs = expanded or vocabulary.packs
            return Term(min(packs)) if len(packs) == 1 else None
        if match := re.fullmatch(r"the number of elements (?:of|in) (.+)", lower):
            whole = self.types.term(match[1])
            return whole and (None if whole.facet else Term(whole.code, Facet.ELEMENT_COUNT))
        if type_ := self.types.term(text):
            return type_
        value = read_value(lower, vocabulary)
        names = identifiers(value.code) if value else ()
        return None if (vocabulary.values | vocabulary.types).isdisjoint(names) else value

    def _verb_phrase(self, subject: Term, text: str) -> Condition | None:
        is_type = (
            subject.facet is not Facet.ELEMENT_COUNT
            and not subject.code.startswith(("sizeof", "alignof"))
            and self.types.term(f"`{subject.code}`".replace(" ", GAP))
        )
        if match := re.fullmatch(rf"{_COPULA} (.+)", text):
            said, is_negative = match[4], any(match.groups()[:3])
            if is_type:
                found = self.types.read(subject, said)
            else:
                found = said_of_value(subject, said, self.vocabulary)
            # "Is not A and B" may deny both, or only the first.
            if is_negative and re.search(rf" (?:{AND}) ", said) and "one of" not in said:
                return None
        elif match := re.fullmatch(rf"(?:{_MODAL} |does )?(not )?exceeds? (.+)", text):
            is_negative = bool(match[1])
            found = said_of_value(subject, f"greater than {match[2]}", self.vocabulary)
        elif is_type and (
            match := re.fullmatch(
                rf"(?:{_MODAL} |does )?(not )?contains? (?:the|an?) ({CODE}) property", text
            )
        ):
            is_negative, values = bool(match[1]), (Term(code_in(match[2])),)
            found = Condition(predicate=Predicate.HAS_PROPERTY, subject=subject, values=values)
        elif subject.code in self.vocabulary.packs and (
            match := re.fullmatch(
                rf"(?:(?:{_MODAL}|do|does) not contain(?: any)?|contains? (?:(only)|no)) (.+)", text
            )
        ):
            is_negative, found = not match[1], self.types.read(subject, match[2])
        elif is_type and (
            match := re.fullmatch(
                rf"(?:{_MODAL} |does )?(not )?(?:satisf(?:y|ies)|meets?|models?) (?:the )?"
                r"(?:(?:named )?requirements? (?:of|for) )?(.+?)"
                r"(?: (?:named )?requirements?| concept)?",
                text,
            )
        ):
            is_negative, found = bool(match[1]), self._satisfied(subject, match[2])
        else:
            return None
        return found and (negation(found) if is_negative else found)

    def _satisfied(self, subject: Term, text: str) -> Condition | None:
        """A trait, a concept or a named requirement."""
        if re.fullmatch(r"`(?:[\w:]+_v|std::[a-z_]+)`", text) and not subject.facet:
            return read_expression(f"{code_in(text)}<{subject.code}>", self.vocabulary)
        found = self.types.read(subject, text)
        return found if found and all(leaf.category for leaf in found.leaves()) else None
