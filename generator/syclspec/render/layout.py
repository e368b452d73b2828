"""Repaired declarations as lines of C++."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from syclspec.cpp import (
    CLASSES,
    FUNCTIONS,
    declare,
    format_parameter,
    is_conversion,
    scan,
    split_template,
    trailers,
)
from syclspec.cpp.signatures import attributes, specifiers
from syclspec.implementations.declarations import KNOWN
from syclspec.model import Declaration, Kind, Qualifier, TemplateParameter
from syclspec.model.declarations import UNSPECIFIED
from syclspec.render.order import DeclarationNode
from syclspec.render.repair import MARK

WIDTH = 100
ASSERTION = "static_assert"  # the name of a member whose value is the arguments of one
_INDENT = "  "
_ENUMERATORS = frozenset({Kind.ENUMERATOR, Kind.ASPECT})


@dataclass(frozen=True, slots=True)
class OutputLine:
    text: str
    origin: Declaration | None = None


@dataclass(frozen=True)
class Layout:
    # The preprocessor conditions that a declaration needs, and its comment for a given width.
    conditions: Callable[[Declaration], Sequence[str]]
    comment: Callable[[Declaration, int], Sequence[str]] = lambda declaration, width: ()
    # For a function whose body the preprocessor may leave out: the conditions, and the code.
    body: Callable[[Declaration], tuple[Sequence[str], str] | None] = lambda declaration: None

    def namespaces(self, nodes: Iterable[DeclarationNode]) -> list[OutputLine]:
        """The nodes, with each run of one scope inside its namespace."""
        blocks = []
        for scope, run in groupby(nodes, lambda node: node.declaration.scope):
            body = self.sequence(list(run))
            opening, closing = (
                OutputLine(f"namespace {scope} {{"),
                OutputLine(f"}} // namespace {scope}"),
            )
            blocks.append(_spaced([[opening], body, [closing]]) if scope else body)
        return _spaced(blocks)

    def sequence(
        self, nodes: Sequence[DeclarationNode], depth: int = 0, held: Sequence[str] = ()
    ) -> list[OutputLine]:
        """Sibling nodes; `held` are the conditions that already hold around them."""

        def needed(node: DeclarationNode) -> list[str]:
            return [each for each in self.conditions(node.declaration) if each not in held]

        blocks = []
        for conditions, run in groupby(nodes, needed):
            body = _packed([self._node(node, depth, (*held, *conditions)) for node in run])
            blocks.append(
                [OutputLine(f"#if {all_of(conditions)}"), *body, OutputLine("#endif")]
                if conditions
                else body
            )
        return _spaced(blocks)

    def _node(self, node: DeclarationNode, depth: int, held: Sequence[str]) -> list[OutputLine]:
        declaration, indent = node.declaration, _INDENT * depth
        width = WIDTH - len(indent)

        def own(texts: Iterable[str]) -> list[OutputLine]:
            return [
                OutputLine(text if text[:1] == "#" else indent + text, declaration)
                for text in texts
            ]

        head = template_lines(declaration, width)
        if node.forward:
            return own([*head, f"{_class_key(declaration)} {declaration.name};"])
        lines = own([*self.comment(declaration, width), *head])
        if declaration.kind is Kind.ENUM:
            opening = [_enum_head(declaration) + " {"]
        elif declaration.kind in CLASSES and not _stays_incomplete(node):
            opening = _class_head(node)
        elif optional := self.body(declaration):
            *signature, last = function_lines(declaration, width=width)
            code = ["{", *(_INDENT + line for line in optional[1].split("\n")), "}"]
            choice = [f"#if {all_of(optional[0])}", *code, "#else", f"{_INDENT};", "#endif"]
            return lines + own([*signature, last.removesuffix(";"), *choice])
        else:
            return lines + own(_simple(declaration, width))
        body = self.sequence(node.members, depth + 1, held)
        if declaration.kind is Kind.INFO_DESCRIPTOR and not _has_return_type(node):
            body.insert(0, *own([f"{_INDENT}using return_type = {declaration.type};"]))
        if not body:
            return lines + own([*opening[:-1], opening[-1] + "};"])
        if declaration.kind in CLASSES and _class_key(declaration) == "class":
            opening.append("public:")
        return [*lines, *own(opening), *body, *own(["};"])]


def all_of(conditions: Sequence[str]) -> str:
    if len(conditions) == 1:
        return conditions[0]
    return " && ".join(f"({each})" if "||" in each else each for each in conditions)


def as_text(lines: Iterable[OutputLine]) -> str:
    return "\n".join(line.text for line in lines)


def template_head(parameters: Sequence[TemplateParameter] | None, width: int = WIDTH) -> list[str]:
    if parameters is None:
        return []
    lines = _wrapped("template <", [*map(format_parameter, parameters)], ">", width)
    return [part for line in lines for part in _folded(line, width)]


def template_lines(declaration: Declaration, width: int = WIDTH) -> list[str]:
    """Its template head, with any `requires` clause."""
    clause = _folded(f"{_INDENT}requires {declaration.requires}", width)
    return template_head(declaration.template_parameters, width) + clause * bool(
        declaration.requires
    )


def _simple(declaration: Declaration, width: int) -> list[str]:
    """A declaration that has no members."""
    kind, name, value = declaration.kind, _name(declaration), declaration.value
    attribute = "".join(f" {each}" for each in attributes(declaration))
    if kind in FUNCTIONS:
        return function_lines(declaration, width=width)
    if name == ASSERTION:
        return _folded(f"{ASSERTION}({value});", width)
    if kind in CLASSES:
        return [f"{_class_key(declaration)}{attribute} {name};"]
    if kind in _ENUMERATORS:
        given = f" {MARK}" if value == UNSPECIFIED else f" = {value}" * (value is not None)
        return [f"{name}{attribute}{given},"]
    if kind is Kind.MACRO:
        names = ", ".join("..." if p.name is None else p.name for p in declaration.parameters)
        head = name + f"({names})" * bool(declaration.parameters)
        definition = f"#define {head} {value or ''}".rstrip()
        return [f"#ifndef {name}", definition, "#endif"]
    if kind is Kind.CONCEPT:
        return _assignment(f"concept {name}", value or "", width)
    if kind is Kind.ALIAS:
        return _assignment(f"using {name}{attribute}", declaration.type or "", width)
    left = " ".join([*specifiers(declaration), declare(declaration.type or "auto", name)])
    if value is None:
        is_defined_elsewhere = kind is Kind.VARIABLE and not specifiers(declaration)
        return [f"{'extern ' * is_defined_elsewhere}{left};"]
    return [f"{left}{value};"] if value.startswith("{") else _assignment(left, value, width)


def _assignment(left: str, right: str, width: int) -> list[str]:
    line = f"{left} = {right};"
    if len(line) <= width:
        return [line]
    template, arguments = split_template(right)
    if not arguments or MARK in right or len(right) + 5 <= width:
        return [f"{left} =", f"    {right};"]
    return [
        f"{left} =",
        *(f"    {each}" for each in _wrapped(f"{template}<", arguments, ">;", width - 4)),
    ]


def function_lines(
    declaration: Declaration, owner: str = "", *, trailing: bool = False, width: int = WIDTH
) -> list[str]:
    """`owner` stands before its name. With `trailing`, its result follows its parameters."""
    result, trailing_result = declaration.type, None
    before = specifiers(declaration)
    name = owner + _name(declaration)
    if is_conversion(declaration):
        name = f"{owner}operator {result}"
    elif declaration.kind is Kind.DEDUCTION_GUIDE:
        trailing_result = result
    elif result in ("auto", "decltype(auto)"):
        before.append(str(result))
    elif result and (trailing or "decltype" in result or result.endswith((")", "]"))):
        before.append("auto")  # only there can it name the parameters
        trailing_result = result
    elif result:
        before.append(result)
    after = trailers(declaration, result=trailing_result)
    parameters = [*map(format_parameter, declaration.parameters)]
    initialisers, *body = (declaration.value or "").split("\n")
    ending = f" : {initialisers}" * bool(initialisers) + (" {" if body else " {}")
    ending = ending if declaration.value else ";"
    opening, closing = " ".join([*before, f"{name}("]), " ".join([")", *after]) + ending
    lines = _wrapped(opening, parameters, closing, width)
    if before and (len(lines[0]) > width or (len(lines) > 1 and len(opening) > width // 2)):
        lines = [
            *_folded(" ".join(before), width),
            *_wrapped(f"{name}(", parameters, closing, width),
        ]
    statements = [part for line in body for part in _folded(_INDENT + line, width)]
    return [*lines, *statements, "}"] if body else lines


def _folded(line: str, width: int) -> list[str]:
    """A long line, broken after `&&` and `||` and before a message."""
    if len(line) <= width:
        return [line]
    ends = [
        token.offset + token.length * (token.kind is None)
        for token in scan(line)
        if line[token.offset - 1] == " " and (token.text in ("&&", "||") or token.kind == "string")
    ]
    first, *parts = (line[start:end] for start, end in pairwise([0, *ends, len(line)]))
    margin = line[: len(line) - len(line.lstrip())] + 2 * _INDENT
    lines = [first]
    for part in parts:
        if len(lines[-1]) + len(part) <= width:
            lines[-1] += part
        else:
            lines.append(margin + part.lstrip())
    return [each.rstrip() for each in lines]


def _wrapped(opening: str, items: Sequence[str], closing: str, width: int) -> list[str]:
    """A list that fills its lines, aligned with its opening bracket where that leaves room."""
    parts = [f"{item}," for item in items[:-1]] + [f"{''.join(items[-1:])}{closing}"]
    aligned = not items or len(opening) + max(map(len, parts)) <= width
    margin = " " * (len(opening) if aligned else 4)
    lines = [opening + parts[0]] if aligned else [opening, margin + parts[0]]
    for part in parts[1:]:
        if len(lines[-1]) + 1 + len(part) <= width:
            lines[-1] += f" {part}"
        else:
            lines.append(margin + part)
    return lines


def _name(declaration: Declaration) -> str:
    arguments = declaration.specialization
    return declaration.name + ("" if arguments is None else f"<{', '.join(arguments)}>")


def _class_key(declaration: Declaration) -> str:
    is_struct = Qualifier.STRUCT in declaration.qualifiers
    return "struct" if is_struct or declaration.kind is Kind.INFO_DESCRIPTOR else "class"


def _class_head(node: DeclarationNode) -> list[str]:
    declaration = node.declaration
    key = _class_key(declaration)
    attribute = "".join(f" {each}" for each in attributes(declaration))
    access = "public " * (key == "class")
    bases = ", ".join(
        base if base.startswith(("public ", "protected ", "private ")) else access + base
        for base in declaration.bases
    )
    final = " final" * (Qualifier.FINAL in declaration.qualifiers)
    head = f"{key}{attribute} {_name(declaration)}{final}" + f" : {bases}" * bool(bases)
    required = _property_base(node)
    if not required:
        return [head + " {"]
    base = [f"    {',' if bases else ':'} {access}{required[0]}"]
    base += [f"          {line}" for line in required[1:]]
    return [head, f"#if {KNOWN.CONDITION}", *base, "#endif", "{"]


def _property_base(node: DeclarationNode) -> list[str]:
    declaration = node.declaration
    is_key = any("property_value<" in (each.declaration.type or "") for each in node.members)
    is_listed = property_owner(declaration) is None and declaration.specialization is None
    if not is_listed or not (is_key or declaration.kind is Kind.PROPERTY):
        return []
    return KNOWN.property_base(declaration, with_arguments(declaration.name, declaration), is_key)


def property_owner(declaration: Declaration) -> str | None:
    """`queue` for a SYCL 2020 property in `...::property::queue`; "" if it names no class."""
    _, inside, rest = f"{declaration.scope}::".partition("::property::")
    is_property = inside and declaration.kind in CLASSES and not declaration.parent
    return rest.partition("::")[0] if is_property else None


def with_arguments(name: str, declaration: Declaration) -> str:
    """`S<T, N>` for `template <typename T, int N> struct S`."""
    names = [f"{each.name}{'...' * each.pack}" for each in declaration.template_parameters or ()]
    return name + f"<{', '.join(names)}>" * bool(names)


def _enum_head(declaration: Declaration) -> str:
    key = "enum class" if Qualifier.SCOPED in declaration.qualifiers else "enum"
    attribute = "".join(f" {each}" for each in attributes(declaration))
    base = declaration.type
    tail = " /* : unspecified */" if base == UNSPECIFIED else f" : {base}" * bool(base)
    return f"{key}{attribute} {declaration.name}{tail}"


def _stays_incomplete(node: DeclarationNode) -> bool:
    declaration = node.declaration
    is_plain = declaration.kind is Kind.CLASS and not node.members
    return is_plain and Qualifier.INCOMPLETE in declaration.qualifiers


def _has_return_type(node: DeclarationNode) -> bool:
    return any(member.declaration.name == "return_type" for member in node.members)


def _spaced(blocks: Iterable[list[OutputLine]]) -> list[OutputLine]:
    return [line for block in blocks if block for line in (OutputLine(""), *block)][1:]


def _packed(blocks: Sequence[list[OutputLine]]) -> list[OutputLine]:
    """The blocks, with an empty line between them unless both are one-liners."""

    def runs() -> Iterator[list[OutputLine]]:
        for is_short, run in groupby(blocks, lambda block: len(block) == 1):
            members = list(run)
            yield from [[block[0] for block in members]] if is_short else members

    return _spaced(runs())
