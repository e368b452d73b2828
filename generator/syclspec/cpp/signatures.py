"""A declaration as one line of C++, and the rewriting of the types in it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from syclspec.cpp.types import declare, substitute
from syclspec.model.declarations import Declaration, Kind, Parameter, Qualifier, TemplateParameter

FUNCTIONS = frozenset(
    {Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.METHOD, Kind.FUNCTION, Kind.DEDUCTION_GUIDE}
)
CLASSES = frozenset({Kind.CLASS, Kind.INFO_DESCRIPTOR, Kind.PROPERTY})
ENDINGS = {Qualifier.DELETED: "= delete", Qualifier.DEFAULTED: "= default", Qualifier.PURE: "= 0"}
_LEADING = ("friend", "static", "inline", "virtual", "constexpr", "explicit")
TRAILING = ("const", "volatile", "&", "&&", "noexcept")


def format_signature(declaration: Declaration) -> str:
    """`template <typename T> void fill(T* data, size_t count = 1) const`, with no scope."""
    words = []
    if declaration.template_parameters is not None:
        words.append(f"template <{_template_parameters(declaration.template_parameters)}>")
    return " ".join([*words, *specifiers(declaration), _core(declaration)])


def attributes(declaration: Declaration) -> list[str]:
    return [f"[[{word}]]" for word in ("deprecated", "nodiscard") if word in declaration.qualifiers]


def specifiers(declaration: Declaration) -> list[str]:
    """What stands between the template head and the type."""
    qualifiers = declaration.qualifiers
    linkage = ['extern "C"'] * (Qualifier.C_LINKAGE in qualifiers)
    return linkage + attributes(declaration) + [word for word in _LEADING if word in qualifiers]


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
    if declaration.kind is Kind.MACRO:
        names = ", ".join(parameter.name or "" for parameter in declaration.parameters)
        head = f"{name}({names})" if declaration.parameters else name
        return f"#define {head} {value or ''}".rstrip()
    declarator = declare(type_, name) if type_ else name
    return declarator if value is None else f"{declarator} = {value}"


def _function(declaration: Declaration, name: str) -> str:
    qualifiers = declaration.qualifiers
    words = [f"{name}({', '.join(map(_parameter, declaration.parameters))})"]
    words += [word for word in TRAILING if word in qualifiers]
    if declaration.kind is Kind.DEDUCTION_GUIDE:
        words.append(f"-> {declaration.type}")
    elif is_conversion(declaration):
        words[0] = f"operator {declaration.type}()"
    elif "(*)" in (declaration.type or "").partition("<")[0]:
        words = ["auto", *words, f"-> {declaration.type}"]
    elif declaration.type:
        words.insert(0, declaration.type)
    return " ".join(words + [text for each, text in ENDINGS.items() if each in qualifiers])


def is_conversion(declaration: Declaration) -> bool:
    word = declaration.name.removeprefix("operator ").removesuffix("[]")
    return declaration.name.startswith("operator ") and word not in {"new", "delete"}


def _parameter(parameter: Parameter | TemplateParameter) -> str:
    text = declare(parameter.type + "..." * parameter.pack, parameter.name or "")
    return text if parameter.default is None else f"{text} = {parameter.default}"


def _template_parameters(parameters: Sequence[TemplateParameter]) -> str:
    return ", ".join(map(_parameter, parameters))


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
