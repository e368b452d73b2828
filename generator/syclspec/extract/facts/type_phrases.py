"""What is said of a type: "an integral type other than `bool`", "`vec` of `float`"."""

import re
from collections.abc import Callable
from functools import partial

from syclspec.core import core_type
from syclspec.cpp import identifiers, parse_type, split_template, substitute
from syclspec.extract.facts.coordination import AND, OR, coordinated, members
from syclspec.extract.facts.expressions import (
    comparison,
    in_category,
    is_misjoined,
    one_of,
    opaque,
    relation,
    unknown,
)
from syclspec.extract.facts.sentences import CODE, Sentence, code_in
from syclspec.extract.facts.value_phrases import said_of_value
from syclspec.extract.facts.vocabulary import Vocabulary
from syclspec.model.facts import (
    Category,
    Condition,
    Facet,
    Predicate,
    Term,
    all_of,
    any_of,
    negation,
)

# By their words, with spaces for hyphens.
_CATEGORIES = {category.value.replace("-", " "): category for category in Category} | {
    "integer": Category.INTEGRAL,
    "enumeration": Category.ENUM,
    "const qualified": Category.CONST,
    "volatile qualified": Category.VOLATILE,
    "copyable": Category.COPY_CONSTRUCTIBLE,
    "movable": Category.MOVE_CONSTRUCTIBLE,
    "moveable": Category.MOVE_CONSTRUCTIBLE,
    "default constructable": Category.DEFAULT_CONSTRUCTIBLE,
    "trivially default constructible": Category.TRIVIALLY_CONSTRUCTIBLE,
    "compile time property list": Category.PROPERTY_LIST,
    "reduction object": Category.REDUCTION,
}
del _CATEGORIES["function object"]  # alone, these words mean anything that can be called
_GENERIC_FLOATS = {
    "genfloatf": ("float",),
    "genfloatd": ("double",),
    "genfloath": ("sycl::half",),
    "genfloat": ("float", "double", "sycl::half"),
}
_GROUPS = {"work group": "sycl::group<auto>", "sub group": "sycl::sub_group"}
_CLASS_NOUNS = frozenset({"accessor", "buffer", "kernel bundle", "nd range"})
_FUNDAMENTAL = r"(?:(?:un)?signed |long )*(?:bool|char|short|int|long|float|double|half|void)"
_A_PROPERTY = (
    r"(?:one of the (?:[\w-]+ ){,2}properties (?:listed|defined|described|that|which)"
    r" (?:(?! or ).)+|(?:an? |the )?(?:(?:run-?time|compile-time|constant|SYCL|valid|kernel) ){,3}"
    r"propert(?:y|ies)(?: (?:key|value|class|type)(?:s|es)?){,2}(?: of an? [\w -]+ property)?)"
)
_TRAIT_PHRASES = {
    "derived from|a subclass of": "std::is_base_of_v<{other}, {subject}>",
    "base(?: class)? of": "std::is_base_of_v<{subject}, {other}>",
    "constructible from": "std::is_constructible_v<{subject}, {other}>",
    "explicitly convertible to": "std::is_constructible_v<{other}, {subject}>",
    "assignable from": "std::is_assignable_v<{subject}&, {other}>",
}
_EXCEPT = "other than|except(?: for)?|excluding|but not"
_RELATED = "(?:(?:im|ex)plicitly )?convertible to|(?:derived|constructible|assignable) from"
_TAKES_OBJECT = f"{_EXCEPT}|{_RELATED}|pointers? to|(?:vec|marray)`? of"
_QUALIFIER = r"(?:(?:un)?signed|const|volatile|\d+-bit)(?:-qualified)?"
_FILLER = re.compile(
    r"^(?:(?:an?|the|of type|type|SYCL|C\+\+|(?:an? )?(?:instance|specialization|instantiation) of)"
    r" )+(?=\S)|(?<=\S)(?: (?:class templates?|class|data types?|types?))$",
    re.IGNORECASE,
)


class TypePhrases:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._known: dict[tuple[Term, str], Condition | None] = {}

    def read(self, subject: Term, text: str) -> Condition | None:
        """What follows "is", with its alternatives and exceptions."""
        if (subject, text) not in self._known:
            self._known[subject, text] = None  # a term may be defined by itself
            self._known[subject, text] = self._read(subject, text)
        return self._known[subject, text]

    def listed(self, subject: Term, sentence: Sentence) -> Condition | None:
        """One of the types in a sentence's list."""
        parts = []
        for item in sentence.items:
            text = re.sub(r"[,;]?(?: or| and)?$", "", item[0].text(self._vocabulary.code_names))
            text = re.sub(rf"^{CODE} \(({CODE})\)$", r"\1", text)  # an alias, and what it means
            if item[1:] or item[0].items or not (part := self.read(subject, text)):
                return None
            parts.append(part)
        return any_of(parts) if parts else None

    def _read(self, subject: Term, text: str) -> Condition | None:
        read = partial(self.read, subject)
        single = partial(self._single, subject)
        if re.fullmatch(_A_PROPERTY, text):
            # Only a property can be meant, though no sample is known to be such a one.
            is_plain = re.fullmatch(r"an? property(?: type| class)?", text)
            return all_of(
                [in_category(subject, Category.PROPERTY), *[unknown(text)] * (not is_plain)]
            )
        if match := re.fullmatch(rf"(.+?),? where ({CODE}) is (.+)", text):
            return self._with_where(subject, match[1], code_in(match[2]), match[3])
        # A comma before the last of two ends the object: "a pointer to `int`, or `long`".
        if match := re.fullmatch(rf"([^,]*\b(?:{_TAKES_OBJECT}) [^,]+), or (.+)", text):
            one, other = read(match[1]), read(match[2])
            return one and other and any_of([one, other])
        if re.search(rf"\b(?:pointers? to|{_EXCEPT}) {CODE} or an? ", text):
            return None
        if match := re.fullmatch(rf"({_RELATED}) ((?:{CODE},? )+or {CODE})", text):
            parts = [single(f"{match[1]} {each}") for each in re.findall(CODE, match[2])]
            return any_of(filter(None, parts)) if all(parts) else None
        if match := re.fullmatch(rf"(.+?),? (?:{_EXCEPT}) (.+)", text):
            kept, excepted = read(match[1]), self._any(match[2], single)
            return kept and excepted and all_of([kept, negation(excepted)])
        if match := re.fullmatch(r"neither (.+?),? nor (.+)", text):
            either = read(f"{match[1]} or {match[2]}".replace(" nor ", " or "))
            return either and all_of(map(negation, _alternatives(either)))
        if match := re.fullmatch(r"(?:one|any combination|any) of:? (.+)", text, re.IGNORECASE):
            return self._any(
                re.sub(r"^the (?:following(?: types)?|types):? ", "", match[1]), single
            )
        if match := re.fullmatch(
            r"(.+?) (?:with|whose) (?:an |the )?element type (?:is |of )?(.+)", text
        ):
            whole, element = read(match[1]), self._of_facet(subject, Facet.ELEMENT_TYPE, match[2])
            return whole and element and all_of([whole, element])
        match = re.fullmatch(rf"(?:an? )?({_QUALIFIER} or {_QUALIFIER}) (?!or |and )(.+)", text)
        if match and (noun := read(match[2])) and (qualifier := read(match[1])):
            return all_of([qualifier, noun])
        if self._may_share_adjective(subject, text):
            return None
        found = coordinated(text, single)
        # A type cannot be two types, so in "`int` and `float`" the word is loosely used.
        if found and found.predicate is Predicate.ALL and len(_named_types(found)) > 1:
            return None
        return None if found and is_misjoined(found, self._vocabulary) else found

    def _may_share_adjective(self, subject: Term, text: str) -> bool:
        """In "a const pointer or class type", the class may have to be const too."""
        match = re.fullmatch(r"an? ([\w -]+?)(?:,|,? or) (?!an? |the |or an? )(\w.*)", text)
        if not match or re.search(r" (?:types?|to|of|from|as)\b", match[1]):
            return False
        if re.match(r"(?:un)?signed ", match[1]):  # only an integer can share a sign
            return bool(re.match(r"(?:char|short|int|long)\b", match[2]))
        first = self._single(subject, match[1])
        return bool(first and first.predicate is Predicate.ALL)

    def _any(self, text: str, single: Callable[[str], Condition | None]) -> Condition | None:
        if re.fullmatch(rf"(?:{CODE}, )+(?:or |and )?{CODE}", text):  # of any length
            listed = [single(each) for each in re.findall(CODE, text)]
            return any_of(filter(None, listed)) if all(listed) else None
        parts = members(text, f"{OR}|{AND}", single) or members(
            re.sub(r", (\S+)$", r" or \1", text), OR, single
        )
        return single(text) or (any_of(parts) if parts else None)

    def _single(self, subject: Term, text: str) -> Condition | None:
        if re.fullmatch(r"an? SYCL function object(?: type)?", text):
            return in_category(subject, Category.FUNCTION_OBJECT)
        text = _FILLER.sub("", text)
        if match := re.fullmatch(rf"not (.+)|non-?({CODE}|\w+)", text):
            found = self._single(subject, match[1] or match[2])
            return found and negation(found)
        is_requirement = re.fullmatch(r"`?(?:Cpp17)?[A-Z]\w+[ai]ble`?", text)
        if re.fullmatch(rf"{CODE}|{_FUNDAMENTAL}|\w+\d\w*", text) and not (
            is_requirement and code_in(text) not in self._vocabulary.types
        ):
            return self._named(subject, code_in(text))
        return self._related(subject, text) or self._described(subject, text)

    def _named(self, subject: Term, code: str) -> Condition | None:
        if re.search(r"__\w*swizzle\w*__", code):
            return in_category(subject, Category.SWIZZLE)
        if code in _GENERIC_FLOATS:
            shapes = ("{}", "sycl::vec<{}, auto>", "sycl::marray<{}, auto>")
            return one_of(subject, *(s.format(e) for s in shapes for e in _GENERIC_FLOATS[code]))
        if code.rpartition("::")[2] == "properties":
            return in_category(subject, Category.PROPERTY_LIST)
        if not parse_type(code) or code in self._vocabulary.values or "__" in code:
            return None
        if code in {"true", "false"} or re.fullmatch(r"[usv]?gen[a-z\d]+", code):
            return None
        return one_of(subject, self._pattern(code))

    def _pattern(self, code: str) -> str:
        """In `marray<T, N>`, a capital that is no template parameter stands for anything."""
        name, arguments = split_template(code)
        if arguments is None:
            return self._vocabulary.glossary.pattern(code)
        wildcards = split_template(self._vocabulary.glossary.pattern(name))[1] or []
        free = {
            argument: wildcard
            for argument, wildcard in zip(arguments, wildcards, strict=False)
            if argument.isidentifier() and argument[0].isupper()
            if argument not in self._vocabulary.template_names
        }
        return substitute(code, free)

    def _with_where(self, subject: Term, text: str, name: str, said: str) -> Condition | None:
        """ "`vec<T, N>`, where `N` is 2 or 4"."""
        vectors = re.findall(r"`(?:sycl::)?(?:vec|marray)<[^`]+`", text)
        arguments = split_template(code_in(vectors[0]))[1] if len(vectors) == 1 else None
        if not arguments or name not in arguments or name in self._vocabulary.template_names:
            return None
        facet = Facet.ELEMENT_COUNT if arguments.index(name) else Facet.ELEMENT_TYPE
        whole, part = self.read(subject, text), self._of_facet(subject, facet, said)
        return whole and part and all_of([whole, part])

    def _of_facet(self, subject: Term, facet: Facet, text: str) -> Condition | None:
        if subject.facet:
            return None
        if facet is Facet.ELEMENT_COUNT:
            return said_of_value(Term(subject.code, facet), text, self._vocabulary)
        return self.read(Term(subject.code, facet), text)

    def _related(self, subject: Term, text: str) -> Condition | None:
        """A phrase that names a second type."""
        if match := re.fullmatch(r"(?:implicitly )?convertible (?:in)?to (.+)", text):
            target = self.term(match[1], any_type=True)
            return relation(Predicate.CONVERTIBLE, subject, target)
        if match := re.fullmatch(r"(?:same(?: type)? as|identical to|equal to) (.+)", text):
            other = self.term(match[1], any_type=True)
            return relation(Predicate.ONE_OF, subject, other)
        if re.fullmatch(r".+ \d+ bytes?(?: in size)?", text) and subject.code and not subject.facet:
            said = re.sub(r" bytes?(?: in size)?$", "", text)
            return said_of_value(Term(f"sizeof({subject.code})"), said, self._vocabulary)
        if match := re.fullmatch(r"same (size|alignment) as (.+)", text):
            other, operator = self.term(match[2], any_type=True), match[1].removesuffix("ment")
            if other and not (other.facet or subject.facet):
                sides = (Term(f"{operator}of({each.code})") for each in (subject, other))
                return comparison(next(sides), "==", next(sides))
        for phrase, trait in _TRAIT_PHRASES.items():
            if match := re.fullmatch(rf"(?:{phrase}) (.+)", text):
                other = self.term(match[1], any_type=True)
                if other and subject.code and not (other.facet or subject.facet):
                    return opaque(trait.format(subject=subject.code, other=other.code))
        if match := re.fullmatch(r"information descriptor for (?:the )?`?(\w+)`?(.*)", text):
            return _descriptor(subject, match[1], match[2])
        if match := re.fullmatch(r"pointers? to (.+)", text):
            pointee = self._of_facet(subject, Facet.VALUE_TYPE, match[1])
            if re.search(r"const|volatile|\bcv\b", match[1]):
                return None  # a value type has lost these
            return pointee and all_of([in_category(subject, Category.POINTER), pointee])
        if match := re.fullmatch(r"(`?(?:sycl::)?(?:marray|vec)`?) of (.+)", text):
            if self._vocabulary.is_element(subject.code):
                return self.read(subject, match[2])  # the words are about the whole parameter
            element = self._of_facet(subject, Facet.ELEMENT_TYPE, match[2])
            return element and all_of([one_of(subject, self._pattern(code_in(match[1]))), element])
        if match := re.fullmatch(rf"`\w*swizzle\w*` that is convertible to ({CODE})", text):
            return self._swizzle_of(subject, self._pattern(code_in(match[1])))
        if re.fullmatch(
            r"objects? (?:created|returned) by (?:the )?`(?:sycl::)?reduction`.{,9}", text
        ):
            return in_category(subject, Category.REDUCTION)
        return None

    def _swizzle_of(self, subject: Term, vector: str) -> Condition | None:
        arguments = split_template(vector)[1] or []
        if len(arguments) != 2 or subject.facet:
            return None
        parts = [in_category(subject, Category.SWIZZLE)]
        if arguments[0] != "typename":
            parts.append(one_of(Term(subject.code, Facet.ELEMENT_TYPE), arguments[0]))
        if arguments[1] != "auto":
            count = Term(subject.code, Facet.ELEMENT_COUNT)
            parts.append(comparison(count, "==", Term(arguments[1])))
        return all_of(parts)

    def _described(self, subject: Term, text: str) -> Condition | None:
        """Adjectives and nouns: "unsigned integer", "trivially copyable class"."""
        if re.fullmatch(r"`?(?:Cpp17)?(?:[A-Z][a-z]+){2,3}`?", text):  # a named requirement
            text = " ".join(re.findall("[A-Z][a-z]+", text.replace("Cpp17", "")))
        words = text.lower().replace("-", " ").strip("_*")
        terms = self._vocabulary.glossary.terms
        for term in (words, f"{words} type", words.removesuffix("s")):
            if term in terms:
                return self.listed(subject, definition) if (definition := terms[term]) else None
        if words in _GENERIC_FLOATS:
            return self._named(subject, words)
        if words.startswith("non "):  # it denies one adjective, and not the noun after that
            denied = self._single(subject, words[4:])
            if denied and not denied.parts:
                return negation(denied)
        if re.fullmatch(r"(?:8|16|32|64) bit", words) and subject.code and not subject.facet:
            size = Term(str(int(words.split()[0]) // 8))
            return comparison(Term(f"sizeof({subject.code})"), "==", size)
        if words in _GROUPS:
            return one_of(subject, _GROUPS[words])
        if words in {"bounded array", "unbounded array"} and not subject.facet:
            extent = Term(f"std::extent_v<{subject.code}>")
            bound = comparison(extent, "==" if "un" in words[:2] else ">", Term("0"))
            return all_of([in_category(subject, Category.ARRAY), bound])
        if words in {"object", "empty", "abstract", "polymorphic", "union"} and subject.code:
            return None if subject.facet else opaque(f"std::is_{words}_v<{subject.code}>")
        if words.removesuffix("s") in _CLASS_NOUNS:
            return self._named(subject, f"sycl::{words.removesuffix('s').replace(' ', '_')}")
        if words == "cv unqualified":
            qualified = (in_category(subject, each) for each in (Category.CONST, Category.VOLATILE))
            return all_of(map(negation, qualified))
        if re.fullmatch(
            r"(?:type )?(?:that )?(?:satisfies|meets) the requirements of a device selector", words
        ):
            return in_category(subject, Category.DEVICE_SELECTOR)
        if category := _CATEGORIES.get(words) or _CATEGORIES.get(words.removesuffix("s")):
            return in_category(subject, category)
        split = words.split()
        for count in range(min(len(split) - 1, 3), 0, -1):
            first = self._described(subject, " ".join(split[:count]))
            if (
                first
                and len(split) < 8
                and (rest := self._described(subject, " ".join(split[count:])))
            ):
                return all_of([first, rest])
        return None

    def term(self, text: str, *, any_type: bool = False) -> Term | None:
        """A template parameter that is a type, or its value type or element type."""
        pattern = (
            r"(?:the )?(?:(value|element) type of )?(?:the )?"
            r"(?:(?:template |type )?(?:parameter|argument)(?: pack)? |type )?(\S+)"
        )
        match = re.fullmatch(
            rf"{pattern}(?: types?|(?: template)?(?: type)? parameters?)?", text, re.IGNORECASE
        )
        if not match or not re.fullmatch(rf"{CODE}|{_FUNDAMENTAL}", match[2]):
            return None
        code = code_in(match[2]).removesuffix("...")
        is_own = not self._vocabulary.types.isdisjoint(identifiers(code))
        if not (parse_type(code) and (is_own or any_type)) or code.endswith("_v") or "_v<" in code:
            return None
        return Term(code, Facet(f"{match[1].lower()}-type") if match[1] else Facet.WHOLE)


def _alternatives(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if condition.predicate is Predicate.ANY else (condition,)


def _named_types(condition: Condition) -> list[Condition]:
    parts = (each for each in condition.parts if each.predicate is Predicate.ONE_OF)
    return [each for each in parts if not each.subject.facet]


def _descriptor(subject: Term, name: str, rest: str) -> Condition | None:
    overload = re.fullmatch(rf"(?: class)?(?:,? (?:which|that) [\w ]+ ({CODE})(?: \w+)?)?", rest)
    if not (overload and (queried := core_type(name))):
        return None
    values = [queried]
    if overload[1]:
        call = re.fullmatch(r"(?:\w+::)*get_info\((.*)\)", code_in(overload[1]))
        if not call:
            return None
        values += filter(None, map(core_type, identifiers(call[1]))) if call[1] else ["void"]
    return Condition(
        predicate=Predicate.DESCRIPTOR, subject=subject, values=tuple(map(Term, values))
    )
