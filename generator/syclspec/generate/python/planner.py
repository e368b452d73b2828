"""Decides what each declaration of an extension becomes in Python, or why it is left out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from syclspec.core import CORE_ENUMS, core_members
from syclspec.cpp import FUNCTIONS, Resolver, identifiers
from syclspec.generate.python.kernel_only import kernel_only
from syclspec.generate.python.overlaps import distinct
from syclspec.generate.python.overloads import PythonBinding, is_property_value
from syclspec.generate.python.plan import (
    Argument,
    Class,
    Enumerator,
    Function,
    LeftOut,
    Module,
    Overload,
    UnmappedError,
)
from syclspec.generate.python.properties import Properties
from syclspec.generate.python.type_map import TypeMap, integer_value
from syclspec.generate.python_text import Names, camel_case, docstring, string
from syclspec.implementations.declarations import KNOWN
from syclspec.model import Declaration, Extension, Kind, Qualifier
from syclspec.model.facts import Guarantee
from syclspec.render.layout import property_owner

KERNEL_ONLY = "it is for kernels only"
# What annotations and decorators name, which a declaration therefore must not hide.
_USED_BY_STUBS = {"bool", "float", "int", "list", "object", "str", "tuple", "dpctl", "enum", "np"}
_USED_BY_STUBS |= {"overload", "property", "staticmethod", "Protocol", "Sequence", "Any"}
_USED_BY_STUBS |= {"Buffer", "NDArray", "TypeAlias"}
_ASPECT = "sycl::aspect"
_NO_MEANING = {
    Kind.MACRO: "it is a macro",
    Kind.CONCEPT: "it is a concept",
    Kind.DEDUCTION_GUIDE: "it is a deduction guide",
    Kind.DESTRUCTOR: "Python destroys an object when nothing refers to it",
    Kind.PROPERTY: "it is only the key of a property",
    Kind.ENUMERATOR: "dpctl does not take this enum",
    Kind.ALIAS: "it is a C++ alias",
    Kind.ENUM: "the spec lists no enumerators of it",
    Kind.CLASS: "it is a class template with nothing to call",
}


def plan_module(extension: Extension, others: Iterable[Extension] = ()) -> Module:
    return _Planner(extension, others).plan()


class _Planner:
    def __init__(self, extension: Extension, others: Iterable[Extension]) -> None:
        self._extension = extension
        self._names = Names([*_USED_BY_STUBS, "feature_version"])
        self._classes: dict[str, Class] = {}
        self._type_names = set(_USED_BY_STUBS)  # which a member must not hide either
        self._member_names: dict[str, Names] = defaultdict(lambda: Names(self._type_names))
        self._resolver = Resolver(extension, others, KNOWN.shipped_names())
        self._types = TypeMap(self._resolver, self._classes, self._add_core_enum)
        self._functions: dict[tuple[str, str], Function] = {}
        self._properties = Properties()
        self._kernel_only = kernel_only(extension)
        self._reasons: dict[str, str] = {}  # why a declaration is left out, by its id
        self._clauses: dict[str, list[str]] = defaultdict(list)
        for each in extension.requirements:
            label = "" if each.kind == "description" else f"{each.kind.capitalize()}: "
            self._clauses[each.declaration].append(label + each.text)
        self._members: dict[str | None, list[Declaration]] = defaultdict(list)
        for declaration in extension.declarations:
            self._members[declaration.parent].append(declaration)

    def plan(self) -> Module:
        declarations = self._extension.declarations
        self._add_aspects([d for d in declarations if d.kind is Kind.ASPECT])
        callables = list(self._add_types(None))
        for declaration in (*callables, *self._implicit_constructors(callables)):
            try:
                self._add_callable(declaration)
            except UnmappedError as reason:
                self._reasons[declaration.id] = str(reason)
        for owner, overloads in self._properties.constructors().items():
            name = self._names.claim(f"make_{owner}")
            self._functions[f"sycl::{owner}", owner] = Function(name=name, overloads=overloads)
        for function in self._functions.values():
            self._finish(function)
        overloads = [each for function in self._functions.values() for each in function.overloads]
        used = " ".join(f"{o.returns} {[a.cpp for a in o.arguments]}" for o in overloads)
        classes = [
            c for name, c in self._classes.items() if name in self._resolver.own or name in used
        ]
        return Module(
            enums=[owner for owner in classes if owner.enumerators],
            classes=[owner for owner in classes if not owner.enumerators],
            functions=[function for function in self._functions.values() if not function.owner],
            properties=self._properties.makers,
            left_out=[
                LeftOut(declaration=each.id, label=_label(each), reason=self._reasons[each.id])
                for each in declarations
                if each.id in self._reasons
            ],
        )

    def _finish(self, function: Function) -> None:
        kept = distinct(function.overloads)
        for lost in {o.declaration for o in function.overloads} - {o.declaration for o in kept}:
            self._reasons[lost] = "an earlier overload takes the same Python values"
        taken = {argument.name for overload in kept for argument in overload.arguments}
        function.overloads = [self._properties.with_keywords(each, taken) for each in kept]

    def _paragraphs(self, declaration: Declaration, title: str) -> tuple[str, ...]:
        notes = []
        if declaration.since > 1:
            notes.append(f"Since version {declaration.since} of the extension.")
        if Qualifier.DEPRECATED in declaration.qualifiers:
            notes.append("Deprecated.")
        return (f"`{title}`", *self._clauses[declaration.id], *notes)

    def _add_types(self, parent: str | None) -> Iterator[Declaration]:
        """Adds the classes and enums in a scope, and gives all else that is in it or in them."""
        for declaration in self._members[parent]:
            if declaration.kind is Kind.ASPECT:
                continue
            if declaration.kind is Kind.ENUM and self._members[declaration.id]:
                self._add_type(declaration)
            elif declaration.id in self._kernel_only:
                self._reasons[declaration.id] = KERNEL_ONLY
            elif self._has_objects(declaration):
                if declaration.qualified_name not in self._classes:
                    self._add_type(declaration)
                yield from self._add_types(declaration.id)
            else:
                yield declaration

    def _has_objects(self, declaration: Declaration) -> bool:
        """Whether it is a class, and not a trait or the key of a compile-time property."""
        if declaration.kind not in (Kind.CLASS, Kind.PROPERTY):
            return False
        if declaration.kind is Kind.PROPERTY and any(
            member.name == "value_t" for member in self._members[declaration.id]
        ):
            return False
        name = declaration.qualified_name
        return declaration.template_parameters is None or (
            name in self._resolver.own
            and any(d.scope == name and d.kind in FUNCTIONS for d in self._extension.declarations)
        )

    def _add_type(self, declaration: Declaration) -> None:
        members = self._members[declaration.id] if declaration.kind is Kind.ENUM else []
        name, outer = camel_case(declaration.name), declaration.scope.rpartition("::")[2]
        nested = [camel_case(outer) + name]
        self._add_class(
            declaration.qualified_name,
            nested if declaration.scope in self._classes else [name, *nested],
            self._paragraphs(declaration, declaration.qualified_name),
            _enumerators(
                [(each.name, self._paragraphs(each, "")[1:]) for each in members], _numbers(members)
            ),
        )

    def _add_class(
        self, cpp: str, names: list[str], paragraphs: Iterable[str], enumerators: list[Enumerator]
    ) -> Class:
        self._classes[cpp] = added = Class(
            name=self._names.claim(*names),
            cpp_name=cpp,
            docstring=docstring(paragraphs, 4),
            enumerators=enumerators,
        )
        self._type_names.add(added.name)
        return added

    def _add_core_enum(self, cpp: str) -> None:
        name = cpp.rpartition("::")[2]
        if cpp not in self._classes and CORE_ENUMS.get(name) == cpp and core_members(cpp):
            members = _enumerators([(each, ()) for each in sorted(core_members(cpp))], None)
            self._add_class(cpp, [camel_case(name)], [f"`{cpp}`"], members)

    def _add_aspects(self, aspects: list[Declaration]) -> None:
        if not aspects:
            return
        members = _enumerators([(d.name, self._paragraphs(d, "")[1:]) for d in aspects], None)
        about = f"The values that this extension adds to `{_ASPECT}`."
        enum = self._add_class(_ASPECT, ["Aspect"], [about], members)
        query = Overload(
            expression="$device.has($aspect)",
            arguments=(
                Argument(name="device", cpp="sycl::device", annotation="dpctl.SyclDevice"),
                Argument(name="aspect", cpp=_ASPECT, annotation=enum.name),
            ),
            returns="bool",
            annotation="bool",
            paragraphs=("Whether the device has the aspect.",),
        )
        name = self._names.claim("has_aspect")
        self._functions["sycl::device", "has"] = Function(name=name, overloads=[query])

    def _implicit_constructors(self, callables: list[Declaration]) -> Iterator[Declaration]:
        """Of the classes that the spec gives no constructor, and no other way to come by."""
        made = {
            each.scope.rpartition("::")[2] for each in callables if each.kind is Kind.CONSTRUCTOR
        }
        made |= {w for d in callables if d.kind in FUNCTIONS for w in identifiers(d.type or "")}
        facts = self._extension.facts
        barred = {
            each.declaration for each in facts if each.guarantee is Guarantee.NOT_CONSTRUCTIBLE
        }
        for name in filter(self._types.is_object, list(self._classes)):
            owner = self._resolver.own[name]
            # A template may be shown only in its specialisations.
            has_members = any(each.scope == name for each in callables)
            is_hidden = Qualifier.INCOMPLETE in owner.qualifiers and not has_members
            is_hidden &= owner.kind is not Kind.PROPERTY
            if owner.name not in made and owner.id not in barred and not is_hidden:
                yield Declaration(
                    qualified_name=f"{name}::{owner.name}",
                    name=owner.name,
                    scope=name,
                    kind=Kind.CONSTRUCTOR,
                    signature=f"{owner.name}()",
                    file=owner.file,
                    line=owner.line,
                    parent=owner.id,
                )

    def _add_callable(self, declaration: Declaration) -> None:
        if declaration.kind in _NO_MEANING:
            raise UnmappedError(_NO_MEANING[declaration.kind])
        title = (
            declaration.signature if declaration.kind in FUNCTIONS else declaration.qualified_name
        )
        binding = PythonBinding(declaration, self._types)
        overloads = binding.overloads(self._paragraphs(declaration, title))
        self._function(declaration, binding).overloads += overloads
        owner = self._resolver.own.get(declaration.scope)
        if is_property_value(declaration):
            self._properties.add(declaration, overloads[-1])
        elif owner and declaration.kind is Kind.CONSTRUCTOR and self._is_property(owner):
            is_copy = any(each.cpp == declaration.scope for each in overloads[-1].arguments)
            if not is_copy and owner.name not in self._properties.makers:
                self._properties.add(owner, replace(overloads[-1], paragraphs=()))

    def _is_property(self, owner: Declaration) -> bool:
        return owner.kind is Kind.PROPERTY or property_owner(owner) is not None

    def _function(self, declaration: Declaration, binding: PythonBinding) -> Function:
        """The function that holds this declaration and its fellow overloads."""
        scope, name, decorator = binding.scope, declaration.name, ""
        owner = self._classes[scope] if self._types.is_object(scope) else None
        if binding.operator:
            name = binding.operator.name
            owner = None if binding.operator.receiver is None else owner
        elif declaration.kind is Kind.CONSTRUCTOR:
            name = "__init__"
        elif Qualifier.STATIC in declaration.qualifiers or declaration.kind is Kind.VARIABLE:
            decorator = "staticmethod"
        elif declaration.kind is Kind.FIELD:
            decorator = "property"
        elif declaration.kind is not Kind.METHOD:
            owner = None
        key = (scope, f"{decorator} {name}")
        if key in self._functions:
            return self._functions[key]
        if owner is None:
            function = Function(name=self._names.claim(name, f"{scope.rpartition('::')[2]}_{name}"))
        else:
            is_special = name.startswith("__") and name != declaration.name
            name = name if is_special else self._member_names[scope].claim(name)
            function = Function(name=name, owner=owner.name, decorator=decorator)
            owner.methods.append(function)
        self._functions[key] = function
        return function


def _label(declaration: Declaration) -> str:
    if declaration.kind not in (Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR):
        return declaration.qualified_name
    types = (parameter.type + "..." * parameter.pack for parameter in declaration.parameters)
    return f"{declaration.qualified_name}({', '.join(types)})"


def _enumerators(
    members: list[tuple[str, tuple[str, ...]]], numbers: list[int] | None
) -> list[Enumerator]:
    """From the name and the paragraphs of each."""
    names = Names(["name", "value", "mro"])
    return [
        Enumerator(
            name=names.claim(name),
            cpp_name=name,
            value=str(numbers[index]) if numbers else string(name),
            docstring=docstring(paragraphs, 4) if paragraphs else "",
        )
        for index, (name, paragraphs) in enumerate(members)
    ]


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
