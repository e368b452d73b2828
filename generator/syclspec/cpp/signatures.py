"""A declaration as one line of C++, and the rewriting of the types in it."""

from collections.abc import Mapping
from dataclasses import replace

from syclspec.cpp.tokens import tokenize
from syclspec.cpp.types import declare, split_template, substitute
from syclspec.model.declarations import Declaration, Kind, Parameter, Qualifier, TemplateParameter

FUNCTIONS = frozenset(
    {Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.METHOD, Kind.FUNCTION, Kind.DEDUCTION_GUIDE}
)
CLASSES = frozenset({Kind.CLASS, Kind.INFO_DESCRIPTOR, Kind.PROPERTY})
ENDINGS = {Qualifier.DELETED: "= delete", Qualifier.DEFAULTED: "= default", Qualifier.PURE: "= 0"}
_LEADING = ("friend", "static", "inline", "virtual", "constexpr", "consteval", "explicit")
TRAILING = ("const", "volatile", "&", "&&", "noexcept")


def format_signature(declaration: Declaration) -> str:
    """`template <typename T> void fill(T* data, size_t count = 1) const`, with no scope."""
    words = [template_head(declaration), *specifiers(declaration), _core(declaration)]
    return " ".join(filter(None, words))


def template_head(declaration: Declaration) -> str:
    """With its `requires` clause. Empty unless the declaration is a template."""
    if declaration.template_parameters is None:
        return ""
    head = f"template <{', '.join(map(format_parameter, declaration.template_parameters))}>"
    return f"{head} requires {declaration.requires}" if declaration.requires else head


def attributes(declaration: Declaration) -> list[str]:
    return [f"[[{word}]]" for word in ("deprecated", "nodiscard") if word in declaration.qualifiers]


def specifiers(declaration: Declaration) -> list[str]:
    """What stands between the template head and the type."""
    qualifiers = declaration.qualifiers
    linkage = ['extern "C"'] * (Qualifier.C_LINKAGE in qualifiers)
    words = linkage + attributes(declaration) + [word for word in _LEADING if word in qualifiers]
    condition = declaration.explicit_condition
    return [*words, f"explicit({condition})"] if condition else words


def trailers(declaration: Declaration, *, result: str | None = None) -> list[str]:
    """What follows a function's parameters, with `-> result` in its place if one is given."""
    qualifiers = declaration.qualifiers
    words = [word for word in TRAILING if word in qualifiers]
    if declaration.noexcept_condition:
        words.append(f"noexcept({declaration.noexcept_condition})")
    if result:
        words.append(f"-> {result}")
    if declaration.trailing_requires:
        words.append(f"requires {declaration.trailing_requires}")
    return words + [text for each, text in ENDINGS.items() if each in qualifiers]


def constraints(declaration: Declaration) -> list[str]:
    """The expressions that its template parameters' concepts and its `requires` clauses demand."""
    found = []
    for parameter in declaration.template_parameters or ():
        if parameter.constraint and parameter.name:
            concept, arguments = split_template(parameter.constraint)
            test = f"{concept}<{', '.join([parameter.name, *(arguments or ())])}>"
            found.append(f"({test} && ...)" if parameter.pack else test)
    return found + [each for each in (declaration.requires, declaration.trailing_requires) if each]


def standard_of_syntax(declaration: Declaration) -> int:
    """The first C++ standard, from 17 on, in which the declaration can be written."""
    name, qualifiers = declaration.name, declaration.qualifiers
    if name in {"operator()", "operator[]"} and Qualifier.STATIC in qualifiers:
        return 23
    types = (tokenize(each.type) for each in declaration.parameters if "auto" in each.type)
    is_cpp20 = (
        declaration.kind is Kind.CONCEPT
        or Qualifier.CONSTEVAL in qualifiers
        or name == "operator<=>"
        or (name in {"operator==", "operator!="} and Qualifier.DEFAULTED in qualifiers)
        or declaration.explicit_condition
        or any(each.constraint for each in declaration.template_parameters or ())
        or constraints(declaration)
        or any("auto" in tokens for tokens in types)
    )
    return 20 if is_cpp20 else 17


def _core(declaration: Declaration) -> str:
    name, type_, value = declaration.name, declaration.type, declaration.value
    qualifiers = declaration.qualifiers
    if declaration.specialization is not None:
        name += f"<{', '.join(declaration.specialization)}>"
    if declaration.kind in FUNCTIONS:
        return _function(declaration, name)
    if declaration.kind in CLASSES:
        key = "struct" if Qualifier.STRUCT in qualifiers else "class"
        name += " final" * (Qualifier.FINAL in qualifiers)
        return f"{key} {name}" + (f" : {', '.join(declaration.bases)}" if declaration.bases else "")
    if declaration.kind is Kind.ENUM:
        key = "enum class" if Qualifier.SCOPED in qualifiers else "enum"
        return f"{key} {name}" + (f" : {type_}" if type_ else "")
    if declaration.kind is Kind.ALIAS:
        return f"using {name} = {type_}"
    if declaration.kind is Kind.CONCEPT:
        return f"concept {name} = {value}"
    if declaration.kind is Kind.MACRO:
        names = ", ".join(parameter.name or "" for parameter in declaration.parameters)
        head = f"{name}({names})" if declaration.parameters else name
        return f"#define {head} {value or ''}".rstrip()
    declarator = declare(type_, name) if type_ else name
    return declarator if value is None else f"{declarator} = {value}"


def _function(declaration: Declaration, name: str) -> str:
    type_ = declaration.type
    call = f"{name}({', '.join(map(format_parameter, declaration.parameters))})"
    if declaration.kind is Kind.DEDUCTION_GUIDE:
        words = [call, *trailers(declaration, result=type_)]
    elif is_conversion(declaration):
        words = [f"operator {type_}()", *trailers(declaration)]
    elif "(*)" in (type_ or "").partition("<")[0]:
        words = ["auto", call, *trailers(declaration, result=type_)]
    else:
        words = [type_ or "", call, *trailers(declaration)]
    return " ".join(filter(None, words))


def is_conversion(declaration: Declaration) -> bool:
    word = declaration.name.removeprefix("operator ").removesuffix("[]")
    return declaration.name.startswith("operator ") and word not in {"new", "delete"}


def format_parameter(parameter: Parameter | TemplateParameter) -> str:
    constraint = parameter.constraint if isinstance(parameter, TemplateParameter) else None
    text = declare((constraint or parameter.type) + "..." * parameter.pack, parameter.name or "")
    return text if parameter.default is None else f"{text} = {parameter.default}"


def template_renames(declaration: Declaration, parent: Declaration | None = None) -> dict[str, str]:
    """Names for template parameters by position: T1, T2 for its own, and C1, C2 for its class's."""
    outer = (parent and parent.template_parameters) or declaration.scope_template_parameters
    return {
        parameter.name: f"{letter}{position}"
        for letter, parameters in (("C", outer), ("T", declaration.template_parameters or ()))
        for position, parameter in enumerate(parameters, 1)
        if parameter.name
    }


def with_names_replaced(declaration: Declaration, replacements: Mapping[str, str]) -> Declaration:
    """The declaration with these names replaced in its types and values."""
    hidden = {parameter.name for parameter in declaration.template_parameters or ()}
    replacements = {name: text for name, text in replacements.items() if name not in hidden}

    def rewritten(text: str | None) -> str | None:
        return text and substitute(text, replacements)

    templates, specialization = declaration.template_parameters, declaration.specialization
    return replace(
        declaration,
        type=rewritten(declaration.type),
        value=rewritten(declaration.value),
        requires=rewritten(declaration.requires),
        trailing_requires=rewritten(declaration.trailing_requires),
        noexcept_condition=rewritten(declaration.noexcept_condition),
        explicit_condition=rewritten(declaration.explicit_condition),
        parameters=tuple(
            replace(each, type=substitute(each.type, replacements), default=rewritten(each.default))
            for each in declaration.parameters
        ),
        template_parameters=templates
        and tuple(replace(each, default=rewritten(each.default)) for each in templates),
        specialization=specialization
        and tuple(substitute(each, replacements) for each in specialization),
        bases=tuple(substitute(each, replacements) for each in declaration.bases),
    )
