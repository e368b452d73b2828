"""What a sentence promises of a class: its semantics, its copying, its size."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from syclspec.cpp import split_template
from syclspec.extract.facts.claims import Claim
from syclspec.extract.facts.coordination import AND, members
from syclspec.extract.facts.expressions import comparison, in_category
from syclspec.extract.facts.sentences import CODE, code_in
from syclspec.extract.facts.statements import Grammar
from syclspec.model.facts import Category, Condition, FactKind, Guarantee, Predicate, Term, negation

HINT = re.compile(r"semantics|[Cc]opy|copied|mov|construct|destruct|layout|trivial|size|align")
_SUBJECT = re.compile(
    r"(?:(?:instances|objects|an instance|an object) of (?:type )?)?(?:(?:the|an?) )?(?:SYCL )?"
    rf"(?:class |type )?(?P<names>{CODE}(?:(?:,| and|, and) {CODE})*)"
    r"(?: class(?:es)?| types?| structs?| objects?)?(?: templates?)?"
    r"|(?:(?:instances|objects) of )?(?:this|the) (?:class|type|struct)(?: template)?|it",
    re.IGNORECASE,
)
_HEDGED = re.compile(r" (?:if|when|unless|only|may|might|provided|except|but only|as long as) ")
_COPYING = (Category.COPY_CONSTRUCTIBLE, Category.COPY_ASSIGNABLE)
_MOVING = (Category.MOVE_CONSTRUCTIBLE, Category.MOVE_ASSIGNABLE)
_PARTICIPLES = {"copied": "copyable", "moved": "movable"}
_ANY_ARGUMENT = re.compile(r"(?:\w+ )?(?:[A-Z]\w*|dimensions|dataT)?(?:\.\.\.)?")
_USERS = r"(?:the |an? )?(?:applications?|users?|user code)"
_BYTES = r"(\d+)[ -](byte|bit)s?"


def guaranteed(text: str, grammar: Grammar) -> Iterator[tuple[str, Claim]]:
    """Each claim with the name of its class, which is "" for "this class"."""
    if _HEDGED.search(f" {text.lower()} "):
        return
    if match := re.fullmatch(
        r"the (size|alignment)(?: and (alignment))? of (.+?) (?:is|are|must be) (.+)", text, re.I
    ):
        said = " and ".join(
            f"has a {each.lower()} of {match[4]}" for each in match.groups()[:2] if each
        )
        text = f"{match[3]} {said}"
    elif match := re.fullmatch(r"`(size|align)of\((\w+)\)` (?:is|must be) (\d+)(?: bytes)?", text):
        text = f"`{match[2]}` has a {match[1].replace('align', 'alignment')} of {match[3]} bytes"
    elif match := re.fullmatch(
        rf"{_USERS} (?:cannot|can not) (?:construct|create) (.+)", text, re.I
    ):
        text = f"{match[1].removesuffix(' directly')} cannot be constructed"
    elif stated := _stated_in_code(text, grammar):
        yield stated
    subject = _SUBJECT.match(text)
    if not subject or text[subject.end() : subject.end() + 1] != " ":
        return
    written = [split_template(code_in(each)) for each in re.findall(CODE, subject["names"] or "")]
    # What is said of `lane<bool>` is not said of every `lane`.
    names = [name for name, given in written if all(map(_ANY_ARGUMENT.fullmatch, given or ()))]
    if written and not names:
        return
    phrases = re.split(
        r",? (?:and|but) (?:it )?(?=is |are |has |have |cannot |provides? )",
        text[subject.end() + 1 :],
    )
    for name in names or [""]:
        for phrase in phrases:
            yield from ((name, claim) for claim in _claims(phrase, grammar))


def may_mean_another(text: str, earlier: Sequence[str], name: str, grammar: Grammar) -> bool:
    """Whether "it" or "the type" may be something else that the earlier sentences speak of."""
    if re.match(r"The type (?!`)", text):
        return bool(grammar.vocabulary.types)
    topics = [each for each in earlier if not each.startswith("It ")]
    if not (text.startswith("It ") and topics):
        return False
    subject = _SUBJECT.match(topics[-1])
    if not subject or not re.search(rf"^$|\b{re.escape(name)}\b", subject["names"] or ""):
        return True
    # A demand or a size may be that of what the class holds or stands for.
    is_promise = any(guaranteed(topics[-1], grammar))
    return not is_promise and bool(re.search(rf" must |{_BYTES}", text))


def _stated_in_code(text: str, grammar: Grammar) -> tuple[str, Claim] | None:
    """ "`std::is_trivially_copyable_v<lane>` is `true`", or "`sizeof(lane) == 8`"."""
    found = grammar.simple(text) if re.fullmatch(rf"{CODE}(?: [\w ]+ \S+)?", text) else None
    if not found or len(leaves := list(found.leaves())) > 1:
        return None
    leaf = leaves[0]
    layout = re.fullmatch(r"(sizeof|alignof)\(([\w:]+)\)", leaf.subject.code)
    if layout and leaf.operator and leaf.values[0].code.isdecimal():
        name, unnamed = layout[2], replace(leaf, subject=Term(f"{layout[1]}()"))
    elif leaf.category and re.fullmatch(r"[\w:]+", leaf.subject.code):
        name, unnamed = leaf.subject.code, replace(leaf, subject=Term())
    else:
        return None
    return name, Claim(FactKind.GUARANTEE, unnamed if leaf is found else negation(unnamed))


def _claims(phrase: str, grammar: Grammar) -> Iterator[Claim]:
    """A condition is on the subject `Term()`, for which the caller puts the class."""
    if match := re.match(
        r"(?:must |also )?(?:provides?|has|have|follows?|satisf(?:y|ies)|supports?) (?:the "
        r")?(?:SYCL )?"
        r"common (reference|by-value) semantics"
        r"(?!.* (?:but|without|apart from|other than|with the exception) )",
        phrase,
    ):
        kind = (
            Guarantee.REFERENCE_SEMANTICS if match[1] == "reference" else Guarantee.VALUE_SEMANTICS
        )
        yield Claim(FactKind.GUARANTEE, guarantee=kind)
    elif re.match(
        r"(?:(?:is|are) not (?:user[ -]constructible"
        r"|constructible by (?:the )?(?:user|application))"
        r"|cannot be (?:directly )?constructed (?:directly )?by (?:the |an? )?(?:user|application))"
        r"(?!s?(?: code)? (?:from|in|inside|outside|with|within|without|on|using|before|after) )"
        r"|(?:is not constructible|cannot be constructed|has no public constructors)$",
        phrase,
    ):
        yield Claim(FactKind.GUARANTEE, guarantee=Guarantee.NOT_CONSTRUCTIBLE)
    else:
        conditions = _layout(phrase) or _traits(phrase, grammar)
        yield from (Claim(FactKind.GUARANTEE, each) for each in conditions)


def _layout(phrase: str) -> list[Condition]:
    size = (
        rf"(?:has|have) a size of (?:exactly )?{_BYTES}|(?:is|are|occupies) (?:exactly "
        rf")?{_BYTES}(?: in size| long| wide)?"
    )
    alignment = rf"(?:has|have) an? alignment of {_BYTES}|(?:is|are) aligned to {_BYTES}"
    both = re.fullmatch(r"(has a size of .+) and (an alignment of .+)", phrase)
    if both:
        return _layout(both[1]) + _layout(f"has {both[2]}")
    for operator, pattern in (("sizeof", size), ("alignof", alignment)):
        if match := re.fullmatch(pattern, phrase):
            number, unit = filter(None, match.groups())
            count, rest = divmod(int(number[:18]), 8 if unit == "bit" else 1)
            # Whatever is aligned to 16 bytes is aligned to 8 as well.
            relation = ">=" if "aligned" in phrase else "=="
            return [] if rest else [comparison(Term(f"{operator}()"), relation, Term(str(count)))]
    return []


def _traits(phrase: str, grammar: Grammar) -> list[Condition]:
    def denied(*categories: Category) -> list[Condition]:
        return [negation(in_category(Term(), each)) for each in categories]

    if match := re.fullmatch(r"(?:cannot be|can be neither) (\w+)(?: n?or (\w+))?", phrase):
        words = [_PARTICIPLES.get(each, "?") for each in match.groups() if each]
        phrase = f"is not {' or '.join(words)}"
    elif re.fullmatch(r"can be (?:copied|moved)(?:,? (?:but not|and) (?:copied|moved))?", phrase):
        phrase = re.sub("copied|moved", lambda word: _PARTICIPLES[word[0]], f"is{phrase[6:]}")
    elif match := re.fullmatch(r"(?:satisfies|meets) the (\S+) (?:named )?requirements?", phrase):
        phrase = f"is {match[1]}"
    match = re.fullmatch(
        r"(?:is|are|must be) (?:guaranteed to be )?(.+?)(?:,? (?:so|which) .*)?", phrase
    )
    if not match:
        return []
    if re.fullmatch(r"(?:an? )?move-only(?: type| class)?", match[1]):
        return [*denied(*_COPYING), in_category(Term(), Category.MOVE_CONSTRUCTIBLE)]
    said = re.sub(r"^not (\S+(?: \S+)?),? n?or ", r"neither \1 nor ", match[1])
    said = re.sub(r"^(not .+?) and (?!not ).+", r"\1", said)  # the "not" may reach further
    said = re.sub(r"^([^,]+), not ", r"\1 but not ", said)
    parts = members(said, AND, lambda text: grammar.types.read(Term(), text))
    conditions = []
    for found in parts or filter(None, [grammar.types.read(Term(), said)]):
        for each in found.parts if found.predicate is Predicate.ALL else (found,):
            leaf = each.parts[0] if each.predicate is Predicate.NOT else each
            if (
                each is not leaf
                and leaf.category is Category.COPY_CONSTRUCTIBLE
                and "copyable" in said
            ):
                conditions += denied(*_COPYING)
            elif (
                each is not leaf
                and leaf.category is Category.MOVE_CONSTRUCTIBLE
                and "able" in said.replace("assignable", "")
            ):
                conditions += denied(*_MOVING)
            elif leaf.category and re.search("able|ible|layout|trivial", leaf.category):
                conditions.append(each)
    return conditions
