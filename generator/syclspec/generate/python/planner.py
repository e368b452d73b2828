"""Decides what each declaration of an extension becomes in Python, or why it is left out."""

from collections import defaultdict

from syclspec.generate.python.cpp_types import CppType, UnmappedError
from syclspec.generate.python.mapping import TypeMap, integer_value
from syclspec.generate.python.overlaps import distinct
from syclspec.generate.python.overloads import operator_symbol, overloads_of, special_method
from syclspec.generate.python.plan import Argument, Class, Enumerator, Function, Module, Overload
from syclspec.generate.python_text import Names, camel_case, docstring, string
from syclspec.model import Declaration, Extension, Kind, Qualifier

# What annotations and decorators name, which a declaration therefore must not hide.
_USED_BY_STUBS = {"bool", "float", "int", "list", "object", "str", "tuple", "dpctl", "enum"}
_USED_BY_STUBS |= {"overload", "property", "staticmethod", "Protocol", "Sequence"}
_ASPECT = "sycl::aspect"
_NO_MEANING = {
    Kind.MACRO: "it is a macro",
    Kind.DEDUCTION_GUIDE: "it is a deduction guide",
    Kind.DESTRUCTOR: "Python destroys an object when nothing refers to it",
    Kind.PROPERTY: "dpctl takes no SYCL properties",
    Kind.ENUMERATOR: "dpctl does not take this enum",
    Kind.ALIAS: "it is a C++ alias",
    Kind.ENUM: "the spec lists no enumerators of it",
    Kind.CLASS: "it is a class template",
}


def plan_module(extension: Extension) -> Module:
    return _Planner(extension).plan()


class _Planner:
    def __init__(self, extension: Extension) -> None:
        self._extension = extension
        self._names = Names([*_USED_BY_STUBS, "feature_version"])
        self._classes: dict[str, Class] = {}
        self._types = TypeMap(extension, self._classes)
        self._functions: dict[tuple[str, str], Function] = {}
        self._type_names = set(_USED_BY_STUBS)  # which a member must not hide either
        self._member_names: dict[str, Names] = defaultdict(lambda: Names(self._type_names))
        self._clauses: dict[str, list[str]] = defaultdict(list)
        for requirement in extension.requirements:
            label = (
                "" if requirement.kind == "description" else f"{requirement.kind.capitalize()}: "
            )
            self._clauses[requirement.declaration].append(label + requirement.text)
        self._members: dict[str | None, list[Declaration]] = defaultdict(list)
        for declaration in extension.declarations:
            self._members[declaration.parent].append(declaration)

    def plan(self) -> Module:
        declarations = self._extension.declarations
        self._add_aspects([d for d in declarations if d.kind is Kind.ASPECT])
        settled = {d.id for d in declarations if d.kind is Kind.ASPECT}
        closed: set[str | None] = set()  # those whose members get no entry of their own
        for declaration in declarations:
            if declaration.parent in closed or declaration.kind in (
                Kind.PROPERTY,
                Kind.INFO_DESCRIPTOR,
            ):
                closed.add(declaration.id)
            elif declaration.kind in (Kind.CLASS, Kind.ENUM):
                if self._add_type(declaration):
                    settled.add(declaration.id)
                if declaration.kind is Kind.ENUM or declaration.id not in settled:
                    closed.add(declaration.id)
        self._type_names.update(owner.name for owner in self._classes.values())
        left_out = []
        for declaration in declarations:
            if declaration.id not in settled and declaration.parent not in closed:
                try:
                    self._add_callable(declaration)
                except UnmappedError as reason:
                    left_out.append((_label(declaration), str(reason)))
        for function in self._functions.values():
            function.overloads = distinct(function.overloads)
        return Module(
            enums=[owner for owner in self._classes.values() if owner.enumerators],
            classes=[owner for owner in self._classes.values() if not owner.enumerators],
            functions=[function for function in self._functions.values() if not function.owner],
            left_out=left_out,
        )

    def _paragraphs(self, declaration: Declaration, title: str) -> tuple[str, ...]:
        notes = []
        if declaration.since > 1:
            notes.append(f"Since version {declaration.since} of the extension.")
        if Qualifier.DEPRECATED in declaration.qualifiers:
            notes.append("Deprecated.")
        return (f"`{title}`", *self._clauses[declaration.id], *notes)

    def _add_type(self, declaration: Declaration) -> bool:
        members = self._members[declaration.id]
        is_enum = declaration.kind is Kind.ENUM
        if declaration.template_parameters is not None or (is_enum and not members):
            return False
        name, outer = camel_case(declaration.name), declaration.scope.rpartition("::")[2]
        nested = [camel_case(outer) + name]
        choices = nested if declaration.scope in self._classes else [name, *nested]
        self._classes[declaration.qualified_name] = Class(
            name=self._names.claim(*choices),
            cpp_name=declaration.qualified_name,
            docstring=docstring(self._paragraphs(declaration, declaration.qualified_name), 4),
            enumerators=self._enumerators(members, _numbers(members)) if is_enum else [],
        )
        return True

    def _enumerators(
        self, members: list[Declaration], numbers: list[int] | None
    ) -> list[Enumerator]:
        names = Names(["name", "value", "mro"])
        return [
            Enumerator(
                name=names.claim(member.name),
                cpp_name=member.name,
                value=str(numbers[index]) if numbers else string(member.name),
                docstring=docstring(notes, 4)
                if (notes := self._paragraphs(member, "")[1:])
                else "",
            )
            for index, member in enumerate(members)
        ]

    def _add_aspects(self, aspects: list[Declaration]) -> None:
        if not aspects:
            return
        self._classes[_ASPECT] = enum = Class(
            name=self._names.claim("Aspect"),
            cpp_name=_ASPECT,
            docstring=docstring([f"The values that this extension adds to `{_ASPECT}`."], 4),
            enumerators=self._enumerators(aspects, None),
        )
        device = Argument(
            name="device", type=CppType("sycl::device"), annotation="dpctl.SyclDevice"
        )
        aspect = Argument(name="aspect", type=CppType(_ASPECT), annotation=enum.name)
        query = Overload(
            expression="$device.has($aspect)",
            arguments=(device, aspect),
            returns=CppType("bool"),
            annotation="bool",
            paragraphs=("Whether the device has the aspect.",),
        )
        name = self._names.claim("has_aspect")
        self._functions["sycl::device", "has"] = Function(name=name, overloads=[query])

    def _add_callable(self, declaration: Declaration) -> None:
        if declaration.kind in _NO_MEANING:
            raise UnmappedError(_NO_MEANING[declaration.kind])
        is_data = declaration.kind in (Kind.INFO_DESCRIPTOR, Kind.FIELD, Kind.VARIABLE)
        title = declaration.qualified_name if is_data else declaration.signature
        special = special_method(declaration) if operator_symbol(declaration) else None
        overloads = overloads_of(declaration, self._types, self._paragraphs(declaration, title))
        scope = declaration.scope
        if special and declaration.kind is Kind.FUNCTION:
            scope = overloads[0].arguments[0].type.name
        owner = self._classes.get(scope)
        if special and (owner is None or owner.enumerators):
            raise UnmappedError("its first operand is not a class of this module")
        if declaration.kind is Kind.CONSTRUCTOR:
            special = "__init__"
            if owner is None:
                raise UnmappedError(f"it is a new constructor of `{scope}`")
        if declaration.kind in (Kind.FUNCTION, Kind.INFO_DESCRIPTOR) and not special:
            owner = None if Qualifier.STATIC not in declaration.qualifiers else owner
        self._function(declaration, scope, owner, special).overloads += overloads

    def _function(
        self, declaration: Declaration, scope: str, owner: Class | None, special: str | None
    ) -> Function:
        """The function that holds this declaration and its fellow overloads."""
        decorator = ""
        if owner and not special and declaration.kind is Kind.FIELD:
            decorator = "property"
        elif owner and not special:
            is_static = Qualifier.STATIC in declaration.qualifiers
            decorator = "staticmethod" if is_static or declaration.kind is not Kind.METHOD else ""
        key = (scope, special or f"{decorator} {declaration.name}")
        if key in self._functions:
            return self._functions[key]
        if owner is None:
            prefixed = f"{scope.rpartition('::')[2]}_{declaration.name}"
            function = Function(name=self._names.claim(declaration.name, prefixed))
        else:
            name = special or self._member_names[scope].claim(declaration.name)
            function = Function(name=name, owner=owner.name, decorator=decorator)
            owner.methods.append(function)
        self._functions[key] = function
        return function


def _label(declaration: Declaration) -> str:
    if declaration.kind not in (Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR):
        return declaration.qualified_name
    types = (parameter.type + "..." * parameter.pack for parameter in declaration.parameters)
    return f"{declaration.qualified_name}({', '.join(types)})"


def _numbers(enumerators: list[Declaration]) -> list[int] | None:
    """The enumerators' values, if each is a literal, an earlier enumerator or the next number."""
    values: dict[str, int] = {}
    numbers: list[int] = []
    for enumerator in enumerators:
        number: int | None = numbers[-1] + 1 if numbers else 0
        if enumerator.value is not None:
            number = values.get(enumerator.value, integer_value(enumerator.value))
        if number is None:
            return None
        values[enumerator.name] = number
        numbers.append(number)
    return numbers
