"""What is said of SYCL's objects: a device's aspects, a backend, a context, a property."""

import re

from syclspec.core import CORE_ENUMERATORS
from syclspec.extract.facts.sentences import CODE, code_in
from syclspec.extract.facts.vocabulary import Vocabulary
from syclspec.model.facts import THIS, Condition, Predicate, Term, all_of, any_of, negation

_CLASSES = "device|queue|context|platform|event|handler|kernel"
_BACKENDS = {
    "opencl": "opencl",
    "level zero": "ext_oneapi_level_zero",
    "cuda": "ext_oneapi_cuda",
    "hip": "ext_oneapi_hip",
}
_ASPECT = rf"(?:the )?(?:aspect {CODE}|{CODE} aspect|`(?:sycl::)?aspect::\w+`)"

# What is said of a pointer in these words alone holds of any large block of host USM.
_OF_ORDINARY_MEMORY = re.compile(
    r"an?|the|that|which|of|to|in|on|at|from|by|with(in)?|and|or|either|each|both|as|must|shall|is"
    r"|are|be(en)?|was|have|can|if|points?|pointers?|parameters?|host|USM|global|memory|valid"
    r"|allocations?|objects?|arrays?|elements?|bytes|type|least|many|range|represented|created"
    r"|accessible|accessed|same|context|associated|calling|work-item|(handler|queue|device)('s)?"
)


def read_object_statement(text: str, vocabulary: Vocabulary) -> Condition | None:
    return _of_memory(text, vocabulary) or _of_object(re.sub(r"n't\b", " not", text), vocabulary)


def _of_memory(text: str, vocabulary: Vocabulary) -> Condition | None:
    """ "`ptr` points to at least `n` bytes of USM that is accessible on the device"."""
    if not re.search(r" point(s|er)? |\bmemory at ", f"{text} "):
        return None
    classes = dict(vocabulary.parameters)
    named = [code_in(each) for each in re.findall(CODE, text)]
    words = re.sub(rf"{CODE}|,", " ", text[:1].lower() + text[1:]).split()
    is_special = re.search(r"\b(?:device (?:USM|memory|alloc|pointer)|same (?!context))", text)
    if is_special or not all(map(_OF_ORDINARY_MEMORY.fullmatch, words)):
        return None
    if not named or not (vocabulary.values | vocabulary.types).issuperset(named):
        return None
    pointers = [name for name in named if classes.get(name) in {"", "multi_ptr", "shared_ptr"}]
    leaves = (Condition(predicate=Predicate.ACCESSIBLE, subject=Term(name)) for name in pointers)
    return all_of(leaves) if named[:1] == pointers[:1] else None


def _of_object(text: str, vocabulary: Vocabulary) -> Condition | None:
    if match := re.fullmatch(
        r"(?:all|every) (?:the )?work-items? (?:in|of) (.+) must (?:encounter|call) this function"
        r"(?: in converged control flow)?",
        text,
        re.IGNORECASE,
    ):
        group = _object(re.sub(r"^(?:the )?group ", "", match[1]), vocabulary)
        return Condition(predicate=Predicate.UNIFORM, subject=Term(group)) if group else None
    if match := re.fullmatch(r"(.+) (?:vector|list|string) is empty", text):
        name = _object(match[1], vocabulary)
        return Condition(predicate=Predicate.EMPTY, subject=Term(name)) if name else None
    verb = re.search(
        r" (?:(?:do|does) (not) (?:have|support)|has|have|supports|(lacks?)|must (?:have|support)"
        r"|(?:is|was|are|were|must)(?: (not))?(?: either)?(?: be)?) ",
        text,
    )
    if not verb:
        return None
    subject, said = text[: verb.start()], text[verb.end() :]
    is_negative = any(verb.groups())
    # "Any device in `ctx` does not have it" denies what is otherwise said of all its devices.
    quantified = re.fullmatch(
        r"(any|all|each|every) (?:of the )?devices? (?:in|of) (.+)", subject, re.I
    )
    if quantified and (quantified[1].lower() == "any") != is_negative:
        return None
    pair = re.fullmatch(r"(.+) and (.+)", subject)
    if pair and re.fullmatch(r"(?:associated with |in |from )?the same context", said):
        found = _relation(
            Predicate.SAME_CONTEXT, *(_object(each, vocabulary) for each in pair.groups())
        )
    elif backend := re.fullmatch(
        r"the backend (?:of|for) (.+)|(.+)'s backend|the backend", subject, re.I
    ):
        owner = _object(backend[1] or backend[2] or f"this {vocabulary.owner}", vocabulary)
        found = _relation(Predicate.BACKEND, owner, _backend(said))
    else:
        owner = _object(quantified[2] if quantified else subject, vocabulary)
        found = _said_of_object(owner, said, vocabulary) if owner else None
    return found and (negation(found) if is_negative else found)


def _relation(predicate: Predicate, subject: str | None, value: str | None) -> Condition | None:
    if not (subject and value):
        return None
    return Condition(predicate=predicate, subject=Term(subject), values=(Term(value),))


def _object(text: str, vocabulary: Vocabulary) -> str | None:
    """The parameter, or `*this`, that the words name. An object stands for its device."""
    text = text.replace("SYCL ", "")
    if code_in(text.rpartition(" ")[2]) not in dict(vocabulary.parameters):
        text = re.sub(rf"`({_CLASSES})`", r"\1", text)
    text = text[:1].lower() + text[1:]
    if match := re.fullmatch(
        r"(.+)'s (?:associated )?device|the device (?:associated with|of|for) (.+)", text
    ):
        return _object(match[1] or match[2], vocabulary)
    if match := re.fullmatch(rf"(?:the )?(?:(?:{_CLASSES}) )?({CODE})", text):
        return name if (name := code_in(match[1])) in dict(vocabulary.parameters) else None
    if match := re.fullmatch(rf"(this|the) ({_CLASSES})", text):
        if match[1] == "this" and vocabulary.owner == match[2]:
            return THIS
        # With no device at hand, "the device" is the queue's, or that of a kernel's query.
        has_device = any(kind == "device" for _, kind in vocabulary.parameters)
        stand_ins = ("queue", "kernel") if match[0] == "the device" and not has_device else ()
        return next(filter(None, map(vocabulary.object_of, (match[2], *stand_ins))), None)
    return None


def _backend(text: str) -> str | None:
    if match := re.fullmatch(r"`(?:sycl::)?backend::(\w+)`", text):
        return match[1]
    return _BACKENDS.get(re.sub(r"^the | backend$", "", text.lower().replace("-", " ")))


def _said_of_object(subject: str, text: str, vocabulary: Vocabulary) -> Condition | None:
    if match := re.fullmatch(rf"(either |both )?({_ASPECT})(?: (and|or) ({_ASPECT}))?", text):
        names = (re.findall(r"(\w+)`", each)[0] for each in (match[2], match[4]) if each)
        aspects = (_relation(Predicate.HAS_ASPECT, subject, name) for name in names)
        return (any_of if match[3] == "or" else all_of)(filter(None, aspects))
    if match := re.fullmatch(r"a (root|sub)[ -]?device", text):
        is_root = Condition(predicate=Predicate.ROOT_DEVICE, subject=Term(subject))
        return is_root if match[1] == "root" else negation(is_root)
    if match := re.fullmatch(r"(?:an )?(in|out[ -]of)[ -]order(?: queue)?", text):
        in_order = _relation(Predicate.HAS_PROPERTY, subject, "sycl::property::queue::in_order")
        return in_order if match[1] == "in" else in_order and negation(in_order)
    if match := re.fullmatch(r"(?:of (?:device )?type )?`(?:\w+::)*device_type::(\w+)`", text):
        is_known = match[1] in CORE_ENUMERATORS
        return _relation(Predicate.DEVICE_TYPE, subject, match[1] if is_known else None)
    if match := re.fullmatch(
        rf"(?:(?:constructed|created) with |(?=.*property\b))(?:the )?(?:property )?({CODE})"
        rf"(?: property)?(?: from the {CODE} extension)?",
        text,
    ):
        return _relation(Predicate.HAS_PROPERTY, subject, code_in(match[1]))
    if match := re.fullmatch(
        r"(?:one of the devices )?(?:contained (?:by|in)|in) (.+?)(?:,? (?:or|and) (?:it )?"
        r"(?:must be |is not |is )?a descend[ae]nt(?:[ -]device)? of [^,;]+)?",
        text,
    ):
        context = _object(match[1], vocabulary)
        is_context = context == vocabulary.object_of("context")
        return _relation(Predicate.IN_CONTEXT, subject, context if is_context else None)
    if match := re.fullmatch(r"(?:associated with |in |from )?the same context as (.+)", text):
        return _relation(Predicate.SAME_CONTEXT, subject, _object(match[1], vocabulary))
    return None
