"""Making one declaration valid C++: placeholders, qualified names and `typename`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from syclspec.cpp import (
    CLASSES,
    FUNCTIONS,
    Resolver,
    is_word,
    match_brackets,
    name_paths,
    scan,
    spell,
    tokenize,
)
from syclspec.model import Declaration, Kind, Parameter, Qualifier, TemplateParameter
from syclspec.model.declarations import UNSPECIFIED
from syclspec.render.statements import has_statements, with_body, with_names_rewritten

PLACEHOLDER = "syclspec::unspecified"
PLACEHOLDER_DEFINITION = "namespace syclspec {\ntemplate <int = 0> struct unspecified {};\n}"
MARK = "/* unspecified */"

_TYPE_LIKE = re.compile(r"(\w+_)?(type|t|iterator|pointer|reference)")
_OF_MEMBERS = {Qualifier(word) for word in ("const", "volatile", "&", "&&", "virtual", "explicit")}
_EXPOSITION = re.compile(r"__(?!restrict|attribute|builtin|int128|fp16|bf16|float128)[a-z]\w*")
_ENUMERATORS = frozenset({Kind.ENUMERATOR, Kind.ASPECT})
_FIRST_PLACEHOLDER = 100  # above the core enumerators, and small enough for a `char`
# SYCL's names for families of types, such as `genfloat`.
_GENERIC = re.compile(
    r"[imsuv]?gen(type|float|geo|half|u?int|u?char|u?short|u?long|bool|complex)\w*"
)
_UNSAFE = ("#", "\\", "_Pragma")


def texts(declaration: Declaration) -> Iterator[str]:
    """Every type and expression in a declaration."""
    parameters: tuple[Parameter | TemplateParameter, ...]
    parameters = (*declaration.parameters, *(declaration.template_parameters or ()))
    found = (
        declaration.type,
        None if declaration.kind is Kind.MACRO else declaration.value,
        *(text for each in parameters for text in (each.type, each.default)),
        *(declaration.specialization or ()),
        *declaration.bases,
        *(each.constraint for each in declaration.template_parameters or ()),
        declaration.requires,
        declaration.trailing_requires,
        declaration.noexcept_condition,
        declaration.explicit_condition,
    )
    return filter(None, found)


class Repairer:
    """`guess` says for which declarations a name that is out of sight may be looked for."""

    def __init__(
        self,
        declarations: Sequence[Declaration],
        names: Resolver,
        guess: Callable[[Declaration], bool],
    ) -> None:
        self._names = names
        self._guess = guess
        added = (each for each in declarations if each.extends_core and each.kind in _ENUMERATORS)
        self._added_enumerators = {each.name: n for n, each in enumerate(added, _FIRST_PLACEHOLDER)}
        self._used_enumerators: set[str] = set()
        self._families: dict[str, int] = {}
        self._stateless = {each.id for each in declarations if not each.bases}
        self._stateless -= {each.parent for each in declarations if each.kind is Kind.FIELD}
        # Each open alias is a type of its own, so that functions can be overloaded on them.
        aliases = (each for each in reversed(names.own.values()) if each.kind is Kind.ALIAS)
        open_aliases = (each for each in aliases if UNSPECIFIED in (each.type or ""))
        self._open_aliases = {each.qualified_name: n for n, each in enumerate(open_aliases, 1)}

    def repaired(self, declaration: Declaration) -> Declaration:
        if declaration.kind is Kind.MACRO:
            return replace(declaration, value=_macro_body(declaration.value))
        templates, arguments = declaration.template_parameters, declaration.specialization
        own_type = self._own_type(declaration)
        bases = (self._type(base, declaration, is_type=False) for base in declaration.bases)
        return replace(
            declaration,
            type=own_type,
            value=self._own_value(declaration, own_type),
            parameters=tuple(self._parameter(each, declaration) for each in declaration.parameters),
            template_parameters=templates
            and tuple(
                self._template_parameter(each, position, declaration)
                for position, each in enumerate(templates, 1)
            ),
            specialization=arguments
            and tuple(self._type(each, declaration, is_type=False) for each in arguments),
            bases=tuple(base for base in bases if PLACEHOLDER not in base),
            qualifiers=self._qualifiers(declaration),
            requires=self._condition(declaration.requires, declaration),
            trailing_requires=self._condition(declaration.trailing_requires, declaration),
            noexcept_condition=self._condition(declaration.noexcept_condition, declaration),
            explicit_condition=self._condition(declaration.explicit_condition, declaration),
        )

    def code(self, text: str, declaration: Declaration, called: Sequence[str] = ()) -> str:
        """Statements of the declaration, or an expression that holds some, on their own lines.

        `called` are the qualified names of functions that are to be written in full.
        """
        in_full = {name.rpartition("::")[2]: name for name in called}
        values = {each.name for each in declaration.parameters if each.name}

        def rewrite(path: str) -> str:
            is_type = _TYPE_LIKE.fullmatch(path.rpartition("::")[2]) is not None
            is_bare = f"typename {path}" not in text and f"{path}::" not in text
            return in_full.get(path) or self._type(path, declaration, is_type=is_type and is_bare)

        return with_names_rewritten(text, rewrite, values)

    def enumerator_definitions(self) -> list[str]:
        """For namespace `syclspec`: what stands for each new core enumerator that was used."""
        return [
            "template <typename Enum, typename = void>\n"
            f"inline constexpr Enum {name} = static_cast<Enum>({self._added_enumerators[name]});\n"
            "template <typename Enum>\n"
            f"inline constexpr Enum {name}<\n"
            f"    Enum, std::void_t<decltype(Enum::{name})>> =\n"
            f"    Enum::{name};"
            for name in sorted(self._used_enumerators)
        ]

    def missing_typename(self, text: str, declaration: Declaration) -> list[str]:
        """The names in a type, such as `Group::id_type`, that certainly need `typename`."""
        tokens = tokenize(text)
        spans = self._dependent_names(tokens, declaration)
        return [spell(tokens[start:end]) for start, end, outermost in spans if outermost]

    def _qualifiers(self, declaration: Declaration) -> tuple[Qualifier, ...]:
        qualifiers = declaration.qualifiers
        if declaration.kind is Kind.FUNCTION:
            # A static function that is never defined is a warning, and no implementer could add it.
            return tuple(q for q in qualifiers if q not in _OF_MEMBERS | {Qualifier.STATIC})
        is_default = declaration.kind is Kind.CONSTRUCTOR and not declaration.parameters
        is_open = {Qualifier.DELETED, Qualifier.DEFAULTED}.isdisjoint(qualifiers)
        is_constant = Qualifier.CONSTEXPR in qualifiers and declaration.template_parameters is None
        if is_default and is_open and is_constant and declaration.parent in self._stateless:
            return (*qualifiers, Qualifier.DEFAULTED)  # it is constant only once it is defined
        return qualifiers

    def _own_type(self, declaration: Declaration) -> str | None:
        text, kind = declaration.type, declaration.kind
        if text is None:
            return f"{PLACEHOLDER}<>" if kind is Kind.INFO_DESCRIPTOR else None
        if kind is Kind.ENUM and UNSPECIFIED in text:
            return UNSPECIFIED
        if kind is Kind.VARIABLE and text == UNSPECIFIED and _is_given(declaration.value):
            return "auto"
        number = self._open_aliases.get(declaration.qualified_name, "")
        return self._type(text, declaration).replace(f"{PLACEHOLDER}<>", f"{PLACEHOLDER}<{number}>")

    def _own_value(self, declaration: Declaration, own_type: str | None) -> str | None:
        value = declaration.value
        if declaration.kind in FUNCTIONS and value and "\n" in value:
            initialisers, *body = value.split("\n")
            lines = (self.code(line, declaration) for line in body)
            return with_body(spell(_safe_tokens(initialisers)), list(lines))
        if declaration.kind is Kind.CONSTRUCTOR and value and _is_given(value):
            return spell(_safe_tokens(value))  # its initialisers
        if declaration.kind in FUNCTIONS | CLASSES:
            return None
        if value and PLACEHOLDER not in (given := self._value(value, declaration)):
            return given
        if declaration.kind is Kind.CONCEPT:
            return f"true {MARK}"
        if declaration.kind in _ENUMERATORS:
            return value and UNSPECIFIED
        is_constant = Qualifier.CONSTEXPR in declaration.qualifiers or (
            Qualifier.INLINE in declaration.qualifiers and "const" in tokenize(own_type or "")
        )
        if declaration.kind is not Kind.VARIABLE or not is_constant:
            return None
        empty = f"{PLACEHOLDER}<>{{}}" if "auto" in tokenize(own_type or "") else "{}"
        return f"{empty} {MARK}" if value else empty

    def _parameter(self, parameter: Parameter, declaration: Declaration) -> Parameter:
        type_, default = self._type(parameter.type, declaration), parameter.default
        if default is not None:
            default = self._value(default, declaration)
            default = f"{{}} {MARK}" if PLACEHOLDER in default + type_ else default
        return replace(parameter, type=type_, default=default)

    def _template_parameter(
        self, parameter: TemplateParameter, position: int, declaration: Declaration
    ) -> TemplateParameter:
        type_, default, name = parameter.type, parameter.default, parameter.name
        if declaration.kind in {Kind.INFO_DESCRIPTOR, Kind.PROPERTY}:
            name = name or f"Parameter{position}"  # the traits that register it need names
        if type_ in {"typename", "class"} or type_.startswith("template"):
            concept = parameter.constraint and self._value(parameter.constraint, declaration)
            return replace(
                parameter,
                name=name,
                default=default and self._type(default, declaration),
                constraint=None if PLACEHOLDER in (concept or "") else concept,
            )
        type_ = "auto" if UNSPECIFIED in type_ else self._type(type_, declaration)
        if default and not _is_given(default):
            default = f"{'0' if type_ == 'auto' else f'static_cast<{type_}>(0)'} {MARK}"
        elif default:
            default = self._value(default, declaration)
        return replace(parameter, name=name, type=type_, default=default)

    def _condition(self, text: str | None, declaration: Declaration) -> str | None:
        """One that the spec leaves open is written so that it forbids and promises nothing."""
        condition = text and self._value(text, declaration)
        if condition is None or PLACEHOLDER not in condition:
            return condition
        is_demand = text in (declaration.requires, declaration.trailing_requires)
        return f"{str(is_demand).lower()} {MARK}"

    def _value(self, text: str, declaration: Declaration) -> str:
        return self._type(text, declaration, is_type=False)

    def _type(self, text: str, declaration: Declaration, *, is_type: bool = True) -> str:
        if has_statements(text) and tokenize(text) == list(_safe_tokens(text)):
            return self.code(text, declaration)
        safe = spell(_safe_tokens(text))
        qualified = self._names.for_header(safe, declaration, guess=self._guess(declaration))
        tokens = self._without_members_of_open_aliases(tokenize(qualified), declaration)
        if not declaration.extends_core:
            self._replace_added_enumerators(tokens)
        for start, end, outermost in reversed(self._dependent_names(tokens, declaration)):
            is_argument = tokens[start - 1 : start] in (["<"], [","])
            if (outermost and is_type) or (is_argument and _TYPE_LIKE.fullmatch(tokens[end - 1])):
                tokens.insert(start, "typename")
        for index, path in name_paths(tokens):
            if _GENERIC.fullmatch(path[0]) and self._is_undeclared(path, declaration):
                number = self._families.setdefault(path[0], -1 - len(self._families))
                tokens[index] = f"{PLACEHOLDER}<{number}> /* {path[0]} */"
        return spell(f"{PLACEHOLDER}<>" if token == UNSPECIFIED else token for token in tokens)

    def _is_undeclared(self, path: list[str], user: Declaration) -> bool:
        is_parameter = path[0] in self._names.template_parameters(user)
        return len(path) == 1 and not is_parameter and not self._names.find_own(path, user.scope)

    def _replace_added_enumerators(self, tokens: list[str]) -> None:
        """The core enum has them only once the implementation includes their fragment."""
        for index, path in reversed(list(name_paths(tokens))):
            if path[0] == "sycl" and len(path) > 2 and path[-1] in self._added_enumerators:
                self._used_enumerators.add(path[-1])
                stand_in = f"syclspec::{path[-1]}<{'::'.join(path[:-1])}>"
                tokens[index : index + 2 * len(path) - 1] = tokenize(stand_in)

    def _without_members_of_open_aliases(
        self, tokens: list[str], declaration: Declaration
    ) -> list[str]:
        """`extents::index_type` is as open as `extents` is."""
        for index, path in reversed(list(name_paths(tokens))):
            found = self._names.find_own(path, declaration.scope)
            is_open = found and found[0].qualified_name in self._open_aliases
            if (is_open and found and found[1] < len(path)) or (
                not found and _is_exposition_only(path)
            ):
                start = index - (tokens[index - 1 : index] == ["typename"])
                end = index + 2 * len(path) - 1
                if tokens[end : end + 1] == ["<"]:
                    end = match_brackets(tokens).get(end, end - 1) + 1
                while tokens[end : end + 1] == ["::"]:
                    end += 2
                tokens[start:end] = [UNSPECIFIED]
        return tokens

    def _dependent_names(
        self, tokens: list[str], declaration: Declaration
    ) -> list[tuple[int, int, bool]]:
        """The start and end of each `X::name` whose X depends on a template parameter and that
        has no `typename`; and whether it lies outside all brackets."""
        parameters = self._names.template_parameters(declaration)
        if not parameters or "::" not in tokens:
            return []
        closers = match_brackets(tokens)
        found = []
        outer_end = 0
        for start, _ in name_paths(tokens):
            end, last_join = start + 1, None
            while True:
                if tokens[end : end + 1] == ["<"] and end in closers:
                    end = closers[end] + 1
                name = end + 1 + (tokens[end + 1 : end + 2] == ["template"])
                if tokens[end : end + 1] != ["::"] or not is_word("".join(tokens[name : name + 1])):
                    break
                end, last_join = name + 1, end
            outermost = start >= outer_end and not {"(", "["} & set(tokens[:start])
            outer_end = max(outer_end, end)
            if last_join and tokens[start - 1 : start] != ["typename"]:
                qualifier = tokens[start:last_join]
                if self._is_dependent(qualifier, parameters, declaration):
                    found.append((start, end, outermost))
        return found

    def _is_dependent(self, tokens: list[str], parameters: set[str], user: Declaration) -> bool:
        for _, path in name_paths(tokens):
            found = self._names.find_own(path, user.scope)
            alias = found[0] if found and found[0].kind is Kind.ALIAS and found[0].parent else None
            if path[0] in parameters or (alias and parameters & set(tokenize(alias.type or ""))):
                return True
        return False


def _is_exposition_only(path: Sequence[str]) -> bool:
    """`__unspecified`, `__group_type__` and `detail::base` are not for programs to name."""
    return (
        UNSPECIFIED in path[0]
        or "detail" in path[:-1]
        or _EXPOSITION.fullmatch(path[0]) is not None
    )


def _safe_tokens(text: str) -> Iterator[str]:
    return (token for token in tokenize(text) if not token.startswith(_UNSAFE))


def _is_given(value: str | None) -> bool:
    return value is not None and UNSPECIFIED not in value


def _macro_body(body: str | None) -> str | None:
    if body is None or UNSPECIFIED in body:
        return body and MARK
    line = body.replace("\\\n", " ")
    # To the lexer, `#` and `##` would begin a directive.
    for token in reversed(scan(line.replace("#", "+"))):
        if token.is_comment:
            line = f"{line[: token.offset]} {line[token.offset + token.length :]}"
    return " ".join(line.split()).rstrip("\\ ").replace("??", "?\\?")
