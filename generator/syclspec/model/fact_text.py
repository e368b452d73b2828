"""Facts and conditions in a short, fixed wording, for `syclspec model` and for messages."""

from syclspec.model.facts import Condition, Facet, Fact, FactKind, Predicate, Term

_RELATIONS = {
    Predicate.MULTIPLE_OF: "a multiple of",
    Predicate.CONVERTIBLE: "convertible to",
    Predicate.DESCRIPTOR: "a descriptor for",
    Predicate.BACKEND: "of the backend",
    Predicate.SAME_CONTEXT: "in the context of",
    Predicate.IN_CONTEXT: "in the context",
    Predicate.DEVICE_TYPE: "of the device type",
    Predicate.ROOT_DEVICE: "a root device",
    Predicate.ACCESSIBLE: "accessible",
    Predicate.NULL: "null",
    Predicate.EMPTY: "empty",
    Predicate.OUT_OF_RANGE: "out of range",
    Predicate.UNIFORM: "the same in the whole group",
}
_POSSESSIONS = {Predicate.HAS_PROPERTY: "the property", Predicate.HAS_ASPECT: "the aspect"}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def describe_fact(fact: Fact) -> str:
    """ "throws invalid if count == 0". Code keeps its lines."""
    said = fact.guarantee or fact.value or fact.code
    if fact.kind is FactKind.NOT_UNDERSTOOD:
        said = f'"{fact.words}"'
    condition = describe_condition(fact.condition) if fact.condition else ""
    if condition and (said or fact.kind is FactKind.THROWS):
        condition = f"if {condition}"
    return " ".join(filter(None, [fact.kind, said, condition]))


def describe_condition(condition: Condition, holds: bool = True) -> str:
    """ "T is integral and T is not bool"; or, unless `holds`, what breaks it."""
    if condition.predicate is Predicate.NOT:
        return describe_condition(condition.parts[0], not holds)
    if not condition.parts:
        return _leaf(condition, holds)
    subjects = {(part.predicate, part.subject) for part in condition.parts}
    if condition.predicate is Predicate.ANY and subjects == {
        (Predicate.ONE_OF, condition.parts[0].subject)
    }:
        values = tuple(value for part in condition.parts for value in part.values)
        subject = condition.parts[0].subject
        return _leaf(Condition(predicate=Predicate.ONE_OF, subject=subject, values=values), holds)
    joint = " and " if (condition.predicate is Predicate.ALL) == holds else " or "
    texts = [(part, describe_condition(part, holds)) for part in condition.parts]
    return joint.join(f"({text})" if _is_compound(part, text) else text for part, text in texts)


def _is_compound(condition: Condition, text: str) -> bool:
    return len(list(condition.leaves())) > 1 and (" and " in text or " or " in text)


def _leaf(leaf: Condition, holds: bool) -> str:
    subject, values = _term(leaf.subject), ", ".join(map(_term, leaf.values))
    is_ = "is" if holds else "is not"
    match leaf.predicate:
        case Predicate.UNKNOWN:
            return f'{"" if holds else "not "}[not understood: "{leaf.words}"]'
        case Predicate.EXPRESSION:
            return subject if holds else f"!({subject})"
        case Predicate.COMPARISON:
            return f"{subject} {leaf.operator if holds else _OPPOSITES[leaf.operator]} {values}"
        case Predicate.ONE_OF:
            return f"{subject} {is_} {'one of ' * (len(leaf.values) > 1)}{values}"
        case Predicate.CATEGORY:
            return f"{subject} {is_} {leaf.category}"
        case Predicate.HAS_PROPERTY | Predicate.HAS_ASPECT:
            verb = "has" if holds else "lacks"
            return f"{subject} {verb} {_POSSESSIONS[leaf.predicate]} {values}"
    return f"{subject} {is_} {_RELATIONS[leaf.predicate]} {values}".rstrip()


def _term(term: Term) -> str:
    if term.facet is Facet.WHOLE:
        return term.code
    name = f"the {term.facet.replace('-', ' ')}"
    return f"{name} of {term.code}" if term.code else name
