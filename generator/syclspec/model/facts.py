"""What a spec's sentences say, in a form that no later stage has to read as English.

C++ in a fact is spelt as the spec spells it, and means what it would in the declaration's scope.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from syclspec.model.spans import Span

# How a fact's C++ names the object, and the `nd_item` of the work-item that makes the call.
THIS = "*this"
WORK_ITEM = "calling_work_item"


class Category(StrEnum):
    """A kind of type."""

    INTEGRAL = "integral"
    SIGNED = "signed"
    UNSIGNED = "unsigned"
    FLOATING_POINT = "floating-point"
    ARITHMETIC = "arithmetic"
    FUNDAMENTAL = "fundamental"
    SCALAR = "scalar"
    ENUM = "enum"
    CLASS = "class"
    POINTER = "pointer"
    REFERENCE = "reference"
    ARRAY = "array"
    VOID = "void"
    CONST = "const"
    VOLATILE = "volatile"
    STANDARD_LAYOUT = "standard-layout"
    TRIVIAL = "trivial"
    TRIVIALLY_COPYABLE = "trivially-copyable"
    TRIVIALLY_CONSTRUCTIBLE = "trivially-constructible"
    TRIVIALLY_DESTRUCTIBLE = "trivially-destructible"
    DEFAULT_CONSTRUCTIBLE = "default-constructible"
    COPY_CONSTRUCTIBLE = "copy-constructible"
    COPY_ASSIGNABLE = "copy-assignable"
    MOVE_CONSTRUCTIBLE = "move-constructible"
    MOVE_ASSIGNABLE = "move-assignable"
    DEVICE_COPYABLE = "device-copyable"
    GROUP = "group"  # sycl::is_group_v
    PROPERTY_LIST = "property-list"  # a specialisation of the compile-time `properties`
    PROPERTY = "property"  # a property of any sort, its key or its value
    RANDOM_ACCESS_ITERATOR = "random-access-iterator"
    SWIZZLE = "swizzle"
    REDUCTION = "reduction"  # what sycl::reduction returns
    FUNCTION_OBJECT = "function-object"  # sycl::plus and its relatives
    DEVICE_SELECTOR = "device-selector"

    @property
    def has_trait(self) -> bool:
        """Whether C++ or SYCL has a trait of this name, such as `is_trivially_copyable`."""
        return self not in _WITHOUT_TRAIT


_WITHOUT_TRAIT = {
    Category.PROPERTY,
    Category.RANDOM_ACCESS_ITERATOR,
    Category.SWIZZLE,
    Category.REDUCTION,
    Category.FUNCTION_OBJECT,
    Category.DEVICE_SELECTOR,
}


class Facet(StrEnum):
    WHOLE = ""
    ELEMENT_TYPE = "element-type"  # of a vec or an marray
    ELEMENT_COUNT = "element-count"
    VALUE_TYPE = "value-type"  # of an iterator or a pointer
    RESULT = "result"  # what the function or query gives; the term has no code


@dataclass(frozen=True, slots=True)
class Term:
    """A type or a value: `T`, `width`, `sycl::half`, "the element type of `T`"."""

    # In a type, `typename` stands for any type and `auto` for any value: `marray<float, auto>`.
    code: str = ""
    facet: Facet = Facet.WHOLE


class Predicate(StrEnum):
    ALL = "all"  # of `parts`
    ANY = "any"
    NOT = "not"  # has one part
    UNKNOWN = "unknown"  # `words` were not understood

    EXPRESSION = "expression"  # the subject's code is true, and is none of the forms below
    COMPARISON = "comparison"  # subject `operator` values[0]; "is zero" is `== 0`
    MULTIPLE_OF = "multiple-of"  # values[0]; of a pointer, aligned to that many bytes

    # The subject is a type. If it is a pack, this is said of each type in it.
    ONE_OF = "one-of"  # the types in `values`
    CATEGORY = "category"
    CONVERTIBLE = "convertible"  # implicitly, to values[0]
    # An information descriptor for the class values[0]. If the spec names an overload of
    # `get_info`, values[1] is the class that it takes, or "void".
    DESCRIPTOR = "descriptor"
    # The subject is a type of property list, or an object such as a queue that was made with one.
    HAS_PROPERTY = "has-property"  # values[0]

    # The subject is a parameter or `*this`. Of a query, `*this` is the object that is queried.
    HAS_ASPECT = "has-aspect"  # its device has values[0], "fp64"; a context's devices all do
    BACKEND = "backend"  # its backend is values[0], "opencl"
    SAME_CONTEXT = "same-context"  # as values[0]
    IN_CONTEXT = "in-context"  # the device is in the context values[0], or descends from one
    DEVICE_TYPE = "device-type"  # its device is of the type values[0], "custom"
    ROOT_DEVICE = "root-device"
    # It points to enough memory that the device can reach, apart from the other pointers'.
    ACCESSIBLE = "accessible"
    NULL = "null"
    EMPTY = "empty"
    OUT_OF_RANGE = "out-of-range"  # an index, where the spec gives no limit as code
    UNIFORM = "uniform"  # the same for all work-items in the group


@dataclass(frozen=True, slots=True, kw_only=True)
class Condition:
    """A node of a tree. "If A, then B" is ANY of (NOT A) and B."""

    predicate: Predicate
    parts: tuple["Condition", ...] = ()
    subject: Term = Term()
    values: tuple[Term, ...] = ()
    operator: str = ""  # "==", "!=", "<", "<=", ">" or ">="
    category: Category | None = None
    words: str = ""  # of an UNKNOWN

    def leaves(self) -> Iterator["Condition"]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.leaves()

    @property
    def unknown_words(self) -> tuple[str, ...]:
        return tuple(leaf.words for leaf in self.leaves() if leaf.predicate is Predicate.UNKNOWN)


def all_of(parts: Iterable[Condition]) -> Condition:
    return _joined(Predicate.ALL, parts)


def any_of(parts: Iterable[Condition]) -> Condition:
    return _joined(Predicate.ANY, parts)


def negation(condition: Condition) -> Condition:
    if condition.predicate is Predicate.NOT:
        return condition.parts[0]
    return Condition(predicate=Predicate.NOT, parts=(condition,))


def _joined(predicate: Predicate, parts: Iterable[Condition]) -> Condition:
    nested = (part.parts if part.predicate is predicate else (part,) for part in parts)
    flat = tuple(dict.fromkeys(part for each in nested for part in each))
    return flat[0] if len(flat) == 1 else Condition(predicate=predicate, parts=flat)


class Guarantee(StrEnum):
    """What is promised of a class, beyond a condition on its type."""

    REFERENCE_SEMANTICS = "reference-semantics"
    VALUE_SEMANTICS = "value-semantics"
    NOT_CONSTRUCTIBLE = "not-constructible"  # by a user


class FactKind(StrEnum):
    """Each comment names the fields of `Fact` that the kind fills."""

    CONSTRAINT = "constraint"  # `condition`: otherwise the declaration is not viable
    MANDATE = "mandate"  # `condition`: otherwise a use is ill-formed
    # Which template arguments are allowed, with no word on what happens to the others: a
    # `condition`; or, where equivalent code sets the limit, `code` that must compile.
    LIMIT = "limit"
    PRECONDITION = "precondition"  # `condition`, on the arguments
    THROWS = "throws"  # `value` is the errc, "invalid", or "" if none is named; `condition`
    EQUIVALENT = "equivalent"  # `code` is a function's body, with its lines and its `return`
    RETURNS = "returns"  # `code` is an expression; it applies under `condition`, if there is one
    BOUND = "bound"  # `condition`, on Facet.RESULT
    # `guarantee`; or a `condition` on the class's own name, such as NOT copy-constructible or
    # `sizeof(lane) == 16`.
    GUARANTEE = "guarantee"
    KERNEL_ONLY = "kernel-only"
    HOST_ONLY = "host-only"
    DEPRECATED = "deprecated"  # said in words; an attribute is Qualifier.DEPRECATED
    PROPERTY_OF = "property-of"  # `value` is one class, "sycl::queue"
    HEADER = "header"  # `value` is "sycl/ext/acme/lanes.hpp"; a `condition`, if it may be absent
    NEEDS_ASPECT = "needs-aspect"  # `value` is "fp64"
    NOT_UNDERSTOOD = "not-understood"  # a sentence of a requirement that gave no other fact


# The facts that narrow a template's arguments.
LIMITING = frozenset({FactKind.CONSTRAINT, FactKind.MANDATE, FactKind.LIMIT})


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    """One thing that is said of one declaration. A class's facts are not repeated on members."""

    kind: FactKind
    declaration: str  # its id; "" for a header that is named for the whole extension
    requirement: str = ""  # its id; "" for a comment or a paragraph that is no requirement
    span: Span
    words: str  # the sentence
    # Parts of it may be UNKNOWN: a Constraints clause always gives a CONSTRAINT.
    condition: Condition | None = None
    code: str = ""
    value: str = ""
    guarantee: Guarantee | None = None
    # Of a CONSTRAINT, MANDATE or LIMIT: the template parameters, its own or its class's, that it
    # bears on. Those that only UNKNOWN words bear on are among them.
    parameters: tuple[str, ...] = ()

    @property
    def unknown_words(self) -> tuple[str, ...]:
        if self.kind is FactKind.NOT_UNDERSTOOD:
            return (self.words,)
        return self.condition.unknown_words if self.condition else ()
