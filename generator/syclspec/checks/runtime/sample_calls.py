"""Writing a use of any declaration, on sensible arguments."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace

from syclspec.checks.calls import WrittenCall, passed_parameters, write_call
from syclspec.checks.prober import Prober
from syclspec.checks.runtime.placement import Place, Placement
from syclspec.checks.runtime.sample_call import Inputs, NoSample, NumberUse, SampleCall, Variable
from syclspec.checks.runtime.sample_values import (
    class_name,
    core_value,
    is_fundamental,
    is_number,
    number_use,
)
from syclspec.checks.samples import Sample
from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable
from syclspec.core import info_query
from syclspec.cpp import FUNCTIONS, Form, TypeNode, parse_type, strip_qualifiers, substitute
from syclspec.model import Declaration, Extension, Kind, Qualifier
from syclspec.model.facts import THIS, FactKind, Predicate

_STAND_IN = re.compile(r"(?:::)?syclspec_probe::(\w+)")
_LAMBDAS = {
    "predicate": "[](const auto&...) { return true; }",
    "unary_operation": "[](auto x) { return x; }",
}
_LOCAL_TYPES = {"kernel_name": "class kernel_{tag}", "plain": "struct {{ int value; }}"}
_MAX_DEPTH = 3  # of objects that are made only to make another
_MAX_MAKERS = 8


class SampleCalls:
    def __init__(
        self,
        prober: Prober,
        others: Iterable[Extension],
        samples: Callable[[Declaration], Sequence[Sample]],
        is_available: Callable[[Declaration], bool],
    ) -> None:
        """`is_available` tells which of the extension's functions may be used to make objects."""
        self.prober = prober
        self.placement = Placement(prober, samples)
        self.samples, self.is_available = samples, is_available
        self.makers: dict[str, list[Declaration]] = defaultdict(list)
        for each in prober.extension.declarations:
            if Qualifier.DELETED not in each.qualifiers and is_available(each):
                self.makers[self._made_by(each)].append(each)
        everything = [each for other in (*others, prober.extension) for each in other.declarations]
        self.enumerators = {
            each.scope: each.qualified_name
            for each in reversed(everything)
            if each.kind is Kind.ENUMERATOR and is_available(each)
        }
        # Such as a short floating-point type.
        self.number_classes = {
            each.scope
            for each in everything
            if each.kind is Kind.CONSTRUCTOR
            and [strip_qualifiers(parameter.type) for parameter in each.parameters] == ["float"]
        }
        demands = [
            (fact, leaf)
            for fact in prober.extension.facts
            if fact.kind is FactKind.PRECONDITION and fact.condition
            for leaf in fact.condition.leaves()
        ]
        self.uniform = {
            (fact.declaration, leaf.subject.code)
            for fact, leaf in demands
            if leaf.predicate is Predicate.UNIFORM
        }
        # By a function's id, the words of a precondition that not every sample meets.
        self.demanding = {
            fact.declaration: fact.words
            for fact, leaf in demands
            if leaf.predicate not in {Predicate.UNIFORM, Predicate.ACCESSIBLE}
        }

    def write(
        self, declaration: Declaration, sample: Sample, place: Place, inputs: Inputs
    ) -> SampleCall:
        """Raises `NoSample`."""
        try:
            setting = self.prober.setting(declaration, _for_kernel_object(declaration, sample))
            return _Writer(self, SampleCall(setting, place), inputs).written()
        except Unwritable as error:
            raise NoSample(str(error)) from None

    def _made_by(self, function: Declaration) -> str:
        if function.kind is Kind.CONSTRUCTOR:
            return function.scope
        is_named = function.name.isidentifier() or function.name == "operator[]"
        is_factory = is_named and function.kind in {Kind.FUNCTION, Kind.METHOD}
        if not is_factory or is_fundamental(function.type or "") or function.type == "void":
            return ""
        made = parse_type(self.prober.resolver.qualify(function.type or "", function))
        return class_name(made) if made else ""


def _for_kernel_object(declaration: Declaration, sample: Sample) -> Sample:
    """The arguments that follow a kernel object must be those of the kernel."""
    types = [strip_qualifiers(each.type).removeprefix("sycl::") for each in declaration.parameters]
    if "kernel" in types and declaration.parameters[-1].pack and types[-1] in sample.arguments:
        return sample.with_argument(types[-1], "int*")
    return sample


class _Writer:
    def __init__(self, calls: SampleCalls, call: SampleCall, inputs: Inputs) -> None:
        self._calls, self._call, self._inputs = calls, call, inputs
        self._setting = call.setting
        self._arguments = _arguments_of(call.setting)
        self._lambdas: dict[str, str] = {}  # their variables, by template parameter

    def written(self) -> SampleCall:
        call, setting = self._call, self._setting
        declaration = setting.declaration
        self._write_aliases()
        call.declarations.append(declaration)
        if declaration.kind in FUNCTIONS - {Kind.DESTRUCTOR}:
            call.expression = self._function(write_call(setting))
        elif declaration.kind is Kind.ASPECT:
            call.expression = f"q.get_device().has({setting.itself})"
        elif declaration.kind is Kind.INFO_DESCRIPTOR:
            if not (query := info_query(declaration)):
                raise NoSample("core SYCL does not say how it is queried")
            on = self._parameter(THIS, f"const ::{query.queried}&")
            arguments = [self._parameter("", f"::{each}") for each in query.parameters]
            call.expression = f"{on}.{query.call(setting.itself, *arguments)}"
        elif declaration.kind is Kind.FIELD:
            call.expression = f"{self._parameter(THIS, f'{setting.owner}&')}.{declaration.name}"
        elif declaration.kind in {Kind.ENUMERATOR, Kind.VARIABLE, Kind.CONCEPT}:
            call.expression = setting.itself
        elif declaration.kind is Kind.MACRO:
            raise NoSample("it is a macro")
        else:
            self._type(setting.owner if declaration.kind is Kind.DESTRUCTOR else setting.itself)
        return call

    def _type(self, type_: str | None) -> None:
        self._call.statements.append(f"using Subject = {type_};")
        if self._calls.makers.get(self._setting.declaration.qualified_name):
            with suppress(NoSample):
                self._parameter(THIS, type_ or "")

    def _write_aliases(self) -> None:
        call = self._call
        for line in self._calls.prober.setup(self._setting.declaration, self._setting.sample):
            stand_in = _STAND_IN.search(line)
            if not stand_in:
                call.aliases.append(line)
                continue
            name = line.split()[1]
            if self._arguments.get(name, "").removeprefix("::") != f"syclspec_probe::{stand_in[1]}":
                raise NoSample(f"no value is known for `{name}`")
            if stand_in[1] in _LOCAL_TYPES:
                # No two kernels of a program may have one name.
                tag = zlib.crc32(f"{self._setting.declaration.id}{self._setting.sample}".encode())
                call.aliases.append(f"using {name} = {_LOCAL_TYPES[stand_in[1]].format(tag=tag)};")
            else:
                variable = self._lambdas[name] = self._inputs.variable(name.lower())
                call.statements += [
                    f"auto {variable} = {_LAMBDAS.get(stand_in[1]) or self._callable(name)};",
                    f"using {name} [[maybe_unused]] = decltype({variable});",
                ]
        call.types += (each for each in self._arguments.values() if not _STAND_IN.search(each))
        named = [n for n, each in self._arguments.items() if each.endswith("::kernel_name")]
        if named and not self._lambdas and call.place == "host":
            call.has_kernel_lambda = True
            call.aliases.append(f"q.single_task<{named[0]}>([] {{}}).wait();")

    def _callable(self, name: str) -> str:
        is_kernel = "kernel" in name.lower() and self._call.place == "host"
        captures, body = self._inputs.action(in_kernel=is_kernel or self._call.place == "device")
        if not is_kernel:
            return f"[{captures}](auto&&...) {{{body}}}"
        self._call.has_kernel_lambda = True
        types = (self._setting.written(each.type) for each in passed_parameters(self._setting))
        space = re.search(r"\b(nd_)?range<(\d)>", substitute(", ".join(types), self._arguments))
        parameters = f"::sycl::{space[1] or ''}item<{space[2]}>" if space else ""
        return f"[{captures}]({parameters}) {{{body}}}"

    def _function(self, function: WrittenCall) -> str:
        call = self._call
        on = self._parameter(THIS, function.object_type) if function.object_type else ""
        makers = self._calls.makers.get(self._setting.declaration.scope, ()) if on else ()
        call.has_empty_state = any(m.kind is Kind.CONSTRUCTOR and not m.parameters for m in makers)
        passed = zip(passed_parameters(self._setting), function.argument_types, strict=True)
        arguments = []
        for parameter, type_ in passed:
            if parameter.pack and call.kernel_parameters is not None:
                call.kernel_parameters = "int* out"
            arguments.append(self._parameter(parameter.name or "", type_, parameter.default))
        if function.constructs:
            call.types.append(function.callee)
        if call.place == "device" and not call.group:
            # It takes no group, so it can only be asking about the kernel that it is called in.
            stated = (self._arguments[n] for n in self._arguments if n.lower().startswith("dim"))
            call.dimensions = next((int(n) for n in stated if n in {"1", "2", "3"}), 1)
        return function.expression(arguments, on)

    def _parameter(self, parameter: str, type_: str, default: str | None = None) -> str:
        """Declares a variable for it, and gives the argument."""
        call, plain = self._call, strip_qualifiers(type_)
        actual = self._actual(plain, self._arguments)
        call.types.append(plain)
        kind = self._kind(actual)
        wanted = "object" if parameter == THIS else parameter or "argument"
        if plain in self._lambdas:
            name, kind = self._lambdas[plain], "callable"
        elif kind == "sycl::handler" and call.place == "host":
            name, call.in_command_group = "cgh", True
        else:
            name = self._inputs.variable(wanted)
            is_uniform = (self._setting.declaration.id, parameter) in self._calls.uniform
            value = self._value(wanted, plain, actual, 0, is_uniform, default is not None)
            call.statements.append(_declared(plain, name, value))
        is_reference = type_.endswith("&") and not type_.startswith("const ")
        is_written = kind == "pointer" and not (actual.inner and actual.inner.const)
        call.variables.append(Variable(parameter, name, kind, is_reference or is_written))
        return (
            f"::std::move({name})"
            if type_.endswith("&&") and plain not in self._arguments
            else name
        )

    def _actual(self, type_: str, arguments: dict[str, str]) -> TypeNode:
        """With the template parameters' arguments, and what the spec's own aliases stand for."""
        text = substitute(type_, arguments)
        if not (node := parse_type(strip_qualifiers(text))):
            raise NoSample(f"`{type_}` is not a type that a value can be made of")
        outer = f"{node.inner.name}::" if node.inner and node.form is Form.NAME else ""
        alias = self._setting.names.own.get(f"{outer}{node.name}".removeprefix("::"))
        if alias and alias.kind is Kind.ALIAS and not alias.template_parameters:
            with suppress(Unwritable):
                meant = parse_type(substitute(self._setting.written(alias.type or ""), arguments))
                return meant or node
        return node

    def _kind(self, actual: TypeNode) -> str:
        if is_number(actual) or class_name(actual) in self._calls.number_classes:
            return "number"
        return "pointer" if actual.form is Form.POINTER else class_name(actual)

    def _value(
        self,
        name: str,
        type_: str,
        actual: TypeNode,
        depth: int,
        is_uniform: bool = False,
        has_default: bool = False,
    ) -> str:
        kind = self._kind(actual)
        if kind == "number":
            use = number_use(name, type_, actual)
            names = (each.name or "" for each in self._setting.declaration.parameters)
            uses = (number_use(each, "", actual) for each in names)
            if use is NumberUse.COUNT and NumberUse.ALIGNMENT in uses:
                use = NumberUse.ALIGNMENT  # a size may have to be a multiple of it
            uniform = is_uniform or use is not NumberUse.DATA
            return self._inputs.number(type_, str(actual), use, uniform=uniform)
        if kind == "pointer" and actual.inner:
            element = replace(actual.inner, const=False, volatile=False)
            if element.form is not Form.NAME:
                raise NoSample(f"no value is known for a `{type_}`")
            return self._inputs.memory(name, str(element), str(element))
        if kind in self._calls.enumerators:
            self._call.types.append(self._calls.enumerators[kind])
            return f"::{self._calls.enumerators[kind]}"

        def part(node: TypeNode) -> str:
            return self._value(name, str(node), node, depth + 1)

        if value := core_value(self._call, self._inputs, name, actual, part):
            return value
        if self._calls.makers.get(kind) and kind and depth < _MAX_DEPTH:
            return self._made(actual, depth)
        is_core = re.fullmatch(r"(sycl|std)::\w+", kind) and not has_default
        if is_core and not re.search("plus|minimum|maximum|multiplies|bit_|logical_", kind):
            raise NoSample(f"no value is known for a `{type_}`")
        return "{}"  # a tag, a list of properties or a function object

    def _made(self, wanted: TypeNode, depth: int) -> str:
        """A call that gives an object of one of the extension's own classes."""
        for maker in _best_first(self._calls, class_name(wanted), self._call.place):
            before = copy(self._call), len(self._call.statements), len(self._call.types)
            try:
                return self._call_of(maker, wanted, depth)
            except (NoSample, Unwritable):
                vars(self._call).update(vars(before[0]))
                del self._call.statements[before[1] :], self._call.types[before[2] :]
        raise NoSample(f"no `{class_name(wanted)}` can be made")

    def _call_of(self, maker: Declaration, wanted: TypeNode, depth: int) -> str:
        prober = self._calls.prober
        setting = prober.setting(maker, self._calls.samples(maker)[0])
        made = parse_type(setting.written(maker.type or "") if maker.type else setting.owner or "")
        sample = setting.sample
        for pattern, argument in _paired(made, wanted):
            sample = sample.with_argument(pattern.name, str(argument))
        setting = prober.setting(maker, sample)
        arguments, function = _arguments_of(setting), write_call(setting)
        if any(map(_STAND_IN.search, arguments.values())):
            raise NoSample("its template arguments are not known")

        def variable(name: str, type_: str) -> str:
            actual = self._actual(strip_qualifiers(type_), arguments)
            if class_name(actual) == "sycl::handler" and self._call.place == "host":
                self._call.in_command_group = True
                return "cgh"
            value = self._value(name, str(actual), actual, depth + 1)
            self._call.types.append(str(actual))
            self._call.statements.append(_declared(str(actual), (name := new(name)), value))
            return name

        new = self._inputs.variable
        on = variable("parent", function.object_type) if function.object_type else ""
        passed = zip(function.argument_names, function.argument_types, strict=True)
        names = [variable(name or "argument", type_) for name, type_ in passed]
        callee = substitute(function.callee, arguments)
        self._call.types += arguments.values()
        self._call.declarations.append(maker)
        return replace(function, callee=callee).expression(names, on)


def _best_first(calls: SampleCalls, name: str, place: Place) -> Sequence[Declaration]:
    """An object that is made from something shows more than an empty one."""

    def rank(maker: Declaration) -> tuple[bool, ...]:
        own = (calls.placement.direct(maker) == place, bool(maker.parameters))
        is_factory = maker.kind is not Kind.CONSTRUCTOR
        return maker.id in calls.demanding, *(not each for each in own), is_factory

    def needs_one(maker: Declaration) -> bool:
        short = name.rpartition("::")[2]
        is_member = maker.kind is Kind.METHOD and Qualifier.STATIC not in maker.qualifiers
        takes = any(re.search(rf"\b{short}\b(?!::)", each.type) for each in maker.parameters)
        is_core = any(f"sycl::{short}" in each.type for each in maker.parameters)
        return (takes and not is_core) or (is_member and maker.scope == name)

    usable = (each for each in calls.makers[name] if not needs_one(each))
    return sorted(usable, key=rank)[:_MAX_MAKERS]


def _paired(pattern: TypeNode | None, actual: TypeNode) -> Iterator[tuple[TypeNode, TypeNode]]:
    """What stands in `actual` for each plain name among the pattern's template arguments."""
    for part, argument in zip(
        (pattern and pattern.arguments) or (), actual.arguments or (), strict=False
    ):
        yield from _paired(part, argument) if part.arguments else [(part, argument)]


def _arguments_of(setting: Setting) -> dict[str, str]:
    """Each template parameter's argument, written so that it needs no alias."""
    arguments: dict[str, str] = {}
    for binding in setting.sample.bindings:
        written = binding.argument and setting.written(binding.argument)
        arguments[binding.name] = substitute(written, arguments)
    return arguments


def _declared(type_: str, name: str, value: str) -> str:
    return f"{type_} {name}{value};" if value.startswith("{") else f"{type_} {name} = {value};"
