"""A condition on template arguments as a C++17 constant expression."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise

from syclspec.cpp import identifiers, spell, tokenize
from syclspec.model.facts import Category, Condition, Facet, Predicate, Term

WILDCARDS = frozenset({"typename", "auto"})
# Each has a value for every type, so that one side of an `||` cannot spoil the other.
_HELPERS = {
    Facet.ELEMENT_TYPE: (
        "template <typename, typename = void> struct element_type { using type = void; };",
        "template <typename T> struct element_type<T, std::void_t<typename T::value_type>>"
        " { using type = typename T::value_type; };",
    ),
    Facet.ELEMENT_COUNT: (
        "template <typename, typename = void> inline constexpr std::size_t element_count = 0;",
        "template <typename T> inline constexpr std::size_t"
        " element_count<T, std::enable_if_t<(T::size() > 0)>> = T::size();",
    ),
    Facet.VALUE_TYPE: (
        "template <typename, typename = void> struct value_type { using type = void; };",
        "template <typename T> struct value_type<T*> { using type = std::remove_cv_t<T>; };",
        "template <typename T> struct value_type<T, std::void_t<typename T::value_type>>"
        " { using type = typename T::value_type; };",
    ),
    Category.RANDOM_ACCESS_ITERATOR: (
        "template <typename, typename = void> inline constexpr bool is_random_access = false;",
        "template <typename T> inline constexpr bool is_random_access<T*> = std::is_object_v<T>;",
        "template <typename T> inline constexpr bool"
        " is_random_access<T, std::void_t<typename T::iterator_category>> ="
        " std::is_base_of_v<std::random_access_iterator_tag, typename T::iterator_category>;",
    ),
}
_REMOVE_CVREF = re.compile(r"(?:::)?\bstd::remove_cvref_t\b")
_BARE = "template <typename T> using bare_t = std::remove_cv_t<std::remove_reference_t<T>>;"
_TRAITS = {
    Category.DEVICE_COPYABLE: "sycl::is_device_copyable_v",
    Category.GROUP: "sycl::is_group_v",
    Category.PROPERTY_LIST: "is_property_list_v",
}


@dataclass(frozen=True, slots=True)
class ConditionCode:
    expression: str | None  # None if nothing of the condition can be spelt
    support: tuple[str, ...]  # declarations that it needs, each on one line; print each once
    headers: tuple[str, ...]  # "type_traits"
    omitted: tuple[Condition, ...]  # leaves that it lets pass, since they cannot be spelt


def spell_condition(
    condition: Condition,
    qualify: Callable[[str], str] = str,
    *,
    packs: Collection[str] = (),
    prefix: str = "",
    qualify_fully: Callable[[str], str] | None = None,
) -> ConditionCode:
    """The expression is never stricter than the condition.

    `qualify` rewrites the spec's C++ for the place where the expression stands, and
    `qualify_fully`, if that differs, for the place of the support. `prefix` leads from the one
    place to the other: "detail::". `packs` are the template parameters that are packs.
    """
    speller = _Speller(qualify, qualify_fully or qualify, packs, prefix)
    expression = speller.condition(condition, True)
    support = tuple(speller.support) if expression else ()
    headers = ("cstddef", "iterator", "type_traits") if support else ("type_traits",)
    return ConditionCode(expression, support, headers, tuple(speller.omitted))


def has_wildcards(type_: str) -> bool:
    tokens = tokenize(type_)
    return any(
        token in WILDCARDS and following in {",", ">", "..."}
        for token, following in pairwise(tokens)
    )


class _Speller:
    def __init__(
        self,
        qualify: Callable[[str], str],
        qualify_fully: Callable[[str], str],
        packs: Collection[str],
        prefix: str,
    ) -> None:
        self._qualify, self._qualify_fully = qualify, qualify_fully
        self._packs, self._prefix = set(packs), prefix
        self.support: dict[str, None] = {}
        self.omitted: list[Condition] = []

    def condition(self, condition: Condition, holds: bool) -> str | None:
        """An expression that is true, at least, whenever the condition's truth is `holds`."""
        if condition.predicate is Predicate.NOT:
            return self.condition(condition.parts[0], not holds)
        if condition.parts:
            needs_all = (condition.predicate is Predicate.ALL) == holds
            packs = {leaf.subject.code for leaf in condition.leaves()}.intersection(self._packs)
            if len(packs) == 1 and not needs_all:  # each type may take another alternative
                self._packs -= packs
                each = self.condition(condition, holds)
                self._packs |= packs
                return each and f"({each} && ...)"
            parts = [self.condition(part, holds) for part in condition.parts]
            spelt = [part for part in parts if part]
            if not spelt or (None in parts and not needs_all):
                return None
            return f"({(' && ' if needs_all else ' || ').join(spelt)})" if spelt[1:] else spelt[0]
        code = self._leaf(condition)
        if code is None:
            self.omitted.append(condition)
            return None
        code = code if holds else f"!{code}"
        is_pack = condition.subject.code in self._packs or (
            "..." not in code and any(name in self._packs for name in identifiers(code))
        )
        return f"({code} && ...)" if is_pack else code

    def _leaf(self, leaf: Condition) -> str | None:
        subject = self._term(leaf.subject)
        match leaf.predicate:
            case Predicate.EXPRESSION:
                return f"({subject})"
            case Predicate.COMPARISON:
                return f"({subject} {leaf.operator} {self._term(leaf.values[0])})"
            case Predicate.MULTIPLE_OF:
                return f"(({subject}) % ({self._term(leaf.values[0])}) == 0)"
            case Predicate.CONVERTIBLE:
                return f"std::is_convertible_v<{subject}, {self._term(leaf.values[0])}>"
            case Predicate.CATEGORY if leaf.category:
                return self._category(subject, leaf.category)
            case Predicate.ONE_OF:
                parts = [self._is_type(subject, value) for value in leaf.values]
                joined = " || ".join(filter(None, parts))
                return None if None in parts else f"({joined})" if parts[1:] else joined
        return None

    def _helper(self, key: Facet | Category, name: str) -> str:
        self.support |= dict.fromkeys(_HELPERS[key])
        return f"{self._prefix}{name}"

    def _term(self, term: Term) -> str:
        code = self._qualify(term.code)
        if _REMOVE_CVREF.search(code):  # C++17 lacks it
            self.support[_BARE] = None
            code = _REMOVE_CVREF.sub(f"{self._prefix}bare_t", code)
        if term.facet not in _HELPERS:
            return code
        helper = f"{self._helper(term.facet, term.facet.name.lower())}<{code}>"
        return helper if term.facet is Facet.ELEMENT_COUNT else f"typename {helper}::type"

    def _category(self, subject: str, category: Category) -> str | None:
        if category is Category.RANDOM_ACCESS_ITERATOR:
            return f"{self._helper(category, 'is_random_access')}<{subject}>"
        if category in _TRAITS:
            return f"{self._qualify(_TRAITS[category])}<{subject}>"
        return f"std::is_{category.name.lower()}_v<{subject}>" if category.has_trait else None

    def _is_type(self, subject: str, type_: Term) -> str | None:
        if not has_wildcards(type_.code):
            return f"std::is_same_v<{subject}, {self._term(type_)}>"
        if any(name[0].isupper() for name in identifiers(type_.code)):
            return None  # the support cannot see a template parameter
        tokens = tokenize(self._qualify_fully(type_.code))
        name = "is_" + "_".join(re.findall(r"[^\W_]+", " ".join(tokens))).removeprefix("sycl_")
        name = re.sub(r"(_typename|_auto)+$", "", name)
        parameters = []
        for index, token in enumerate(tokens):
            if token in WILDCARDS:
                tokens[index] = f"A{index}"
                parameters.append(f"{token}{'...' * (tokens[index + 1] == '...')} A{index}")
        self.support[f"template <typename> inline constexpr bool {name} = false;"] = None
        head = f"template <{', '.join(parameters)}>"
        self.support[f"{head} inline constexpr bool {name}<{spell(tokens)}> = true;"] = None
        return f"{self._prefix}{name}<{subject}>"
