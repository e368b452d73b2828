"""One C++ declaration as the ways to call it from Python."""

import re
from collections.abc import Iterator
from dataclasses import replace

from syclspec.core import InfoQuery, info_query
from syclspec.cpp import Form, tokenize
from syclspec.generate.python.extents import extents_of
from syclspec.generate.python.operators import (
    IN_PLACE,
    PythonOperator,
    operation,
    operator_symbol,
    python_operator,
)
from syclspec.generate.python.plan import Argument, Overload, UnmappedError
from syclspec.generate.python.template_parameters import read_template
from syclspec.generate.python.type_map import VOID, PythonType, TypeMap
from syclspec.generate.python_text import Names, snake_case
from syclspec.model import Declaration, Kind, Parameter, Qualifier
from syclspec.render.python_types import ARRAYS, CONSTANT, COPY, DPCTL_CLASSES, NUMBERS

_QUALIFIED_NAME = re.compile(r"[A-Za-z_]\w*(::[A-Za-z_]\w*)*", re.ASCII)


def property_list(kind: str, variable: str = "$listed") -> Argument:
    """The keyword that takes a `properties` or a `property_list`."""
    return Argument(
        name="properties",
        cpp=f"{kind} {variable}",
        annotation="Sequence[object]",
        default="()",
        keyword_only=True,
    )


def is_property_value(declaration: Declaration) -> bool:
    """Whether it is a constant such as `grf_size<256>`, which only a list of properties takes."""
    words = tokenize(declaration.type or "")
    is_free = declaration.kind is Kind.VARIABLE and declaration.parent is None
    return is_free and not {"value_t", "property_value"}.isdisjoint(words)


class PythonBinding:
    """A declaration that Python can call. Any other raises `UnmappedError`."""

    def __init__(self, declaration: Declaration, types: TypeMap) -> None:
        self._declaration, self._types = declaration, types
        self._symbol = operator_symbol(declaration)
        if Qualifier.DELETED in declaration.qualifiers:
            raise UnmappedError("it is deleted")
        if declaration.specialization is not None:
            raise UnmappedError("it is a specialisation of a template")
        name = declaration.scope if self._symbol else declaration.qualified_name
        if not _QUALIFIED_NAME.fullmatch(name):
            raise UnmappedError("its name is not a plain one")
        self._names = Names(["self", "cls", "args", "kwargs", "properties"])
        self._owner = next(iter(list(types.resolver.enclosing(declaration))[1:]), None)
        self._query = self._info_query()
        is_static = Qualifier.STATIC in declaration.qualifiers
        self._is_member = declaration.kind in (Kind.METHOD, Kind.FIELD) and not is_static
        wanted = (p.name or f"arg{n}" for n, p in enumerate(declaration.parameters, 1))
        self._parameter_names = [self._names.claim(snake_case(name)) for name in wanted]
        self._template = read_template(
            declaration,
            (self._owner and self._owner.template_parameters) or (),
            types,
            self._names,
            has_object=self._is_member or Qualifier.FRIEND in declaration.qualifiers,
            offered=self._symbol is None,
        )
        self._receiver = self._objects()
        self._lists = list(self._parameter_lists())
        self.operator = self._operator() if self._symbol else None

    @property
    def scope(self) -> str:
        """The C++ class of which Python makes it a member, or else where it is declared."""
        if self.operator and self.operator.receiver is not None:
            operands = self._receiver + self._lists[-1]
            return _class_name(operands[self.operator.receiver])
        return self._declaration.scope

    def overloads(self, paragraphs: tuple[str, ...]) -> list[Overload]:
        """One overload, and one more for each default argument that only C++ can supply."""
        returns = self._result()
        overloads = []
        for passed in self._lists:
            operands = self._receiver + passed
            if self.operator and self.operator.name.startswith("post_"):
                operands = operands[:1]
            if self.operator and (at := self.operator.receiver) is not None:
                operands[at] = replace(operands[at], name="self")
            overloads.append(
                Overload(
                    expression=self._expression(operands, returns),
                    arguments=self._in_order(operands),
                    returns=returns.cpp,
                    annotation=returns.gives,
                    paragraphs=paragraphs,
                    extents=extents_of(self._declaration.name, passed),
                    declaration=self._declaration.id,
                )
            )
        return overloads

    def _info_query(self) -> InfoQuery | None:
        declaration = self._declaration
        if declaration.kind is not Kind.INFO_DESCRIPTOR:
            return None
        if not declaration.queried_class:
            raise UnmappedError("the spec does not say which class is queried")
        return info_query(declaration) or InfoQuery(declaration.queried_class)

    def _class(self, name: str) -> PythonType:
        if self._owner and name == self._owner.qualified_name:
            return self._types.own_class(self._owner, self._template.variables)
        if name not in DPCTL_CLASSES and name not in self._types.classes:
            raise UnmappedError(f"dpctl has no `{name}`")
        return self._types.resolve(name, self._declaration)

    def _objects(self) -> list[Argument]:
        """What a member is called on, and what else a query takes."""
        declaration = self._declaration
        classes = [declaration.scope] * self._is_member
        if self._query:
            classes = [self._query.queried, *self._query.parameters]
        elif declaration.extends_core:
            self._class(declaration.scope)
        objects = []
        for python in map(self._class, classes):
            is_self = self._is_member and self._types.is_object(python.name)
            name = "self" if is_self else self._names.claim(python.name.rpartition("::")[2])
            objects.append(Argument(name=name, cpp=python.cpp, annotation=python.accepts))
        return objects

    def _parameter_lists(self) -> Iterator[list[Argument]]:
        passed: list[Argument] = []
        parameters = zip(self._declaration.parameters, self._parameter_names, strict=True)
        for parameter, name in parameters:
            try:
                argument = self._argument(parameter, name)
            except UnmappedError:
                if parameter.default is None:
                    raise
                break
            if any(each.is_pack or each.name == argument.name for each in passed):
                raise UnmappedError("Python cannot tell its parameters apart")
            if parameter.default and not argument.default:
                yield passed
            passed = [*passed, argument]
        yield passed

    def _argument(self, parameter: Parameter, name: str) -> Argument:
        types, template = self._types, self._template
        node = types.parsed(parameter.type, self._declaration)
        head = node.referred.name
        if parameter.pack:
            if head not in template.packs:
                raise UnmappedError(f"it takes a pack of `{parameter.type}`")
            return Argument(name=name, cpp="...", annotation="object")
        if head in template.lists:
            return property_list("properties", template.variables[head])
        if head == "sycl::property_list":
            return property_list("property_list")
        python = types.resolve(parameter.type, self._declaration, template.variables)
        if python is VOID:
            raise UnmappedError("a parameter is `void`")
        is_handle = types.is_object(python.name) or python.name in DPCTL_CLASSES
        if node.form is Form.LVALUE and not node.referred.const and not is_handle:
            if python.name not in (*NUMBERS, *ARRAYS) and not re.fullmatch(r"\$\w+", python.cpp):
                raise UnmappedError(f"it writes through `{parameter.type}`")
            annotation = "object" if python.cpp.startswith("$") else "NDArray[Any]"
            return Argument(name=name, cpp=f"{python.cpp}&", annotation=annotation)
        default = types.default(parameter.default, python) if parameter.default else None
        return Argument(name=name, cpp=python.cpp, annotation=python.accepts, default=default)

    def _operator(self) -> PythonOperator:
        operands = self._receiver + self._lists[-1]
        own = [self._types.is_object(_class_name(each)) for each in operands]
        operator = python_operator(self._declaration, own)
        if operator is None or self._template.explicit or any(o.keyword_only for o in operands):
            raise UnmappedError("Python has no such operator")
        return operator

    def _result(self) -> PythonType:
        declaration, types, symbol = self._declaration, self._types, self._symbol
        if declaration.kind is Kind.CONSTRUCTOR:
            if not types.is_object(declaration.scope):
                raise UnmappedError(f"it is a new constructor of `{declaration.scope}`")
            return self._class(declaration.scope)
        if is_property_value(declaration):
            return PythonType(f"{CONSTANT}<{self._callee()}>", "", "object")
        if symbol in IN_PLACE:
            return VOID
        written = declaration.type or (symbol if symbol and symbol[0].isalpha() else None)
        if not written:
            raise UnmappedError("the spec does not give its type")
        result = types.result(written, declaration, self._template.variables)
        if symbol in ("==", "!=") and result.name != "bool":
            raise UnmappedError("it does not return `bool`")
        if not result.gives:
            raise UnmappedError(f"`{written}` cannot be returned to Python")
        node = types.parsed(written, declaration)
        if node.form is Form.LVALUE and not node.referred.const:
            if not (self._is_member or symbol) or result.name != self.scope:
                raise UnmappedError("it returns a reference to write through")
            return replace(result, cpp="self")
        return result

    def _callee(self) -> str:
        declaration, explicit = self._declaration, self._template.explicit
        name = declaration.name + f"<{', '.join(explicit)}>" * bool(explicit)
        if declaration.kind is Kind.CONSTRUCTOR:
            if explicit:
                raise UnmappedError("C++ cannot deduce its template arguments")
            return self._class(declaration.scope).cpp
        if self._is_member:
            return f"${self._receiver[0].name}.{name}"
        if Qualifier.FRIEND in declaration.qualifiers:
            return name
        scope = self._class(declaration.scope).cpp if self._owner else declaration.scope
        return f"{scope}::{name}"

    def _expression(self, operands: list[Argument], returns: PythonType) -> str:
        declaration = self._declaration
        values = [f"${each.name}" for each in operands]
        for at, parameter in enumerate(declaration.parameters, len(self._receiver)):
            is_moved = parameter.type.endswith("&&") and not parameter.pack
            if is_moved and at < len(values):
                values[at] = f"{COPY}({values[at]})"
        if self._symbol and self.operator:
            is_postfix = self.operator.name.startswith("post_")
            return operation(self._symbol, values, returns.cpp, postfix=is_postfix)
        if self._query:
            return f"{values[0]}.{self._query.call(self._callee(), *values[1:])}"
        if declaration.kind in (Kind.FIELD, Kind.VARIABLE):
            return self._callee()
        return f"{self._callee()}({', '.join(values[len(self._receiver) :])})"

    def _in_order(self, operands: list[Argument]) -> tuple[Argument, ...]:
        """Required arguments, then those with defaults, then keywords."""
        passed = sorted((a for a in operands if not a.keyword_only), key=lambda a: a.name != "self")
        keywords = [*self._template.keywords, *(each for each in operands if each.keyword_only)]
        constants = self._template.constants
        if passed and passed[-1].is_pack:
            return (*passed, *(replace(each, keyword_only=True) for each in constants), *keywords)
        required = max((n for n, each in enumerate(passed, 1) if not each.default), default=0)
        return (
            *(replace(argument, default=None) for argument in passed[:required]),
            *(constant for constant in constants if not constant.default),
            *(constant for constant in constants if constant.default == "None"),
            *passed[required:],
            *(constant for constant in constants if constant.default not in (None, "None")),
            *keywords,
        )


def _class_name(argument: Argument) -> str:
    return argument.cpp.partition("<")[0]
