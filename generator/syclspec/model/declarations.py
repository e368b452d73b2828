"""What a spec declares."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from syclspec.model.spans import Span

# A type or value that the spec leaves open (`/* unspecified */`, `/* see below */`) is this word.
UNSPECIFIED = "__unspecified"


class Kind(StrEnum):
    CLASS = "class"  # also a struct or a union
    CONSTRUCTOR = "constructor"
    DESTRUCTOR = "destructor"
    METHOD = "method"  # also a member operator or conversion
    FUNCTION = "function"  # also a free operator or a hidden friend
    DEDUCTION_GUIDE = "deduction-guide"
    FIELD = "field"
    VARIABLE = "variable"  # also a static data member
    ALIAS = "alias"
    CONCEPT = "concept"  # its `value` is the constraint
    ENUM = "enum"
    ENUMERATOR = "enumerator"
    MACRO = "macro"
    ASPECT = "aspect"  # an enumerator of sycl::aspect
    INFO_DESCRIPTOR = "info-descriptor"  # a class to pass to get_info
    PROPERTY = "property"  # a class that is a property, or a property's key


class Qualifier(StrEnum):
    CONST = "const"  # of a member function
    VOLATILE = "volatile"
    LVALUE = "&"
    RVALUE = "&&"
    NOEXCEPT = "noexcept"  # always; see also Declaration.noexcept_condition
    EXPLICIT = "explicit"
    STATIC = "static"
    CONSTEXPR = "constexpr"
    CONSTEVAL = "consteval"
    INLINE = "inline"
    VIRTUAL = "virtual"
    PURE = "pure"  # = 0
    C_LINKAGE = "extern-c"
    FRIEND = "friend"
    DELETED = "deleted"
    DEFAULTED = "defaulted"
    DEPRECATED = "deprecated"
    NODISCARD = "nodiscard"
    FINAL = "final"  # of a class
    SCOPED = "scoped"  # enum class
    STRUCT = "struct"
    INCOMPLETE = "incomplete"  # a class or enum whose body the spec never shows


ScopeSource = Literal["code", "prose", "erratum", "assumed"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameter:
    # "const sycl::device&", "std::integral auto". A pack's has no dots; C's varargs are "...".
    type: str
    name: str | None = None
    default: str | None = None  # "0"
    pack: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class TemplateParameter:
    name: str | None
    type: str = "typename"  # or a value's type, "int"; or "template <typename> class"
    default: str | None = None
    pack: bool = False
    constraint: str | None = None  # the concept that stands for `typename`: "std::integral"


@dataclass(frozen=True, slots=True, kw_only=True)
class Declaration:
    """One entity. Members, enumerators and overloads each have their own."""

    id: str = ""  # "sycl_ext_acme_lanes/sycl::queue::ext_acme_touch(const void*,size_t)"
    qualified_name: str  # "sycl::queue::ext_acme_touch"
    name: str  # "ext_acme_touch", "operator bool"
    scope: str  # "sycl::queue"; for a hidden friend, its class
    kind: Kind
    signature: str  # "void ext_acme_touch(const void* p, size_t n)"
    file: str
    line: int
    span: Span | None = field(default=None, compare=False)  # of the whole statement
    name_span: Span | None = field(default=None, compare=False)
    section: str = ""  # the heading that it stands under: "4.6.5. Queue class"
    since: int = 1  # the first value of the feature-test macro that has it
    standard: int = 17  # the first C++ standard in which it is declared: 17, 20, 23 or 26
    device_only: bool = False  # declared only when device code is compiled
    availability: Literal["required", "optional", "backend"] = "required"
    condition: str = ""  # the aspect, feature set or backend on which it depends
    parent: str | None = None  # the id of its class or enum, if this spec declares that
    extends_core: bool = False  # added to a class or enum that this spec does not own
    scope_source: ScopeSource = "code"
    # A function's or descriptor's result; a variable's or alias's type; an enum's base.
    type: str | None = None
    # An initialiser, an enumerator's value, a macro's body, or the initialiser list of a
    # constructor that the spec defines with nothing else: "value(v)".
    value: str | None = None
    parameters: tuple[Parameter, ...] = ()
    template_parameters: tuple[TemplateParameter, ...] | None = None  # () is `template <>`
    # Those of a core class template that this is added to, such as nd_item's `int Dimensions`.
    scope_template_parameters: tuple[TemplateParameter, ...] = ()
    specialization: tuple[str, ...] | None = None  # the arguments after a specialised name
    qualifiers: tuple[Qualifier, ...] = ()
    requires: str | None = None  # the clause after the template's parameters: "(N > 0)"
    trailing_requires: str | None = None  # the clause after a function's parameters
    noexcept_condition: str | None = None  # what `noexcept(...)` holds, unless true or false
    explicit_condition: str | None = None  # the same for `explicit(...)`
    bases: tuple[str, ...] = ()
    queried_class: str | None = None  # of an info descriptor: "sycl::device"
    # Further places where the spec spells this same declaration, as they are spelt there.
    restatements: tuple["Declaration", ...] = ()
