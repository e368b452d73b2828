"""A first use of a declaration, in C++, for a tester to build on."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from syclspec.checks import Call, Prober
from syclspec.cpp import FUNCTIONS, split_template, strip_qualifiers
from syclspec.generate.python_text import Names as Identifiers
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.render import Names

_ON_HOST = {
    "sycl::queue": "q",
    "sycl::device": "q.get_device()",
    "sycl::context": "q.get_context()",
    "sycl::platform": "q.get_device().get_platform()",
    "sycl::handler": "cgh",
}
_IN_KERNEL = {
    "sycl::nd_item": "item",
    "sycl::group": "item.get_group()",
    "sycl::sub_group": "item.get_sub_group()",
}
_QUERIES = {
    "event_profiling": "get_profiling_info<{}>()",
    "kernel_device_specific": "get_info<{}>(q.get_device())",
}
_TAKEN = (
    "callable",
    "predicate",
    "operation",
    "q",
    "cgh",
    "item",
    "i",
    "out",
    "result",
    "sycl",
    "std",
)
_NUMBER = re.compile(
    r"(std::)?(u?int\w+_t|size_t)|(\b(unsigned|long|short|int|bool|float|double) ?)+"
)
# For the probes' sample types: a definition that is legal in a function, and the type's name.
_STAND_INS = {
    "kernel_name": ("struct kernel_name;", "kernel_name"),
    "plain": ("struct plain { int value; };", "plain"),
    "callable": ("auto callable = [](auto&&...) {};", "decltype(callable)"),
    "predicate": ("auto predicate = [](auto&&...) { return true; };", "decltype(predicate)"),
    "unary_operation": ("auto operation = [](auto x) { return x; };", "decltype(operation)"),
}
_ALIAS = re.compile(r"using (\w+) = (.*);")
_MAX_DEPTH = 2  # of objects that are made only to make another


@dataclass
class Use:
    statements: list[str] = field(default_factory=list)
    in_kernel: bool = False
    in_command_group: bool = False
    gives_value: bool = False  # to Python
    aliases: dict[str, str] = field(default_factory=dict)
    identifiers: Identifiers = field(default_factory=lambda: Identifiers(_TAKEN))


def relative(code: str) -> str:
    """`sycl::queue` for `::sycl::queue`, as people write it."""
    return re.sub(r"(?<![\w>])::(?=sycl\b)", "", code).replace("[[maybe_unused]] ", "")


class Uses:
    def __init__(self, prober: Prober, names: Names) -> None:
        self._prober = prober
        self._names = names
        self._makers: dict[str, list[Declaration]] = defaultdict(list)
        for each in prober.extension.declarations:
            if Qualifier.DELETED in each.qualifiers:
                continue
            if each.kind is Kind.CONSTRUCTOR:
                self._makers[each.scope].append(each)
            elif each.kind is Kind.FUNCTION and each.type and not each.parent:
                self._makers[_class_of(names.qualify(each.type, each))].append(each)
        self._enumerators = {
            each.scope: each.qualified_name
            for each in reversed(prober.extension.declarations)
            if each.kind is Kind.ENUMERATOR
        }

    def of(self, declaration: Declaration) -> Use:
        """No statements if the declaration's C++ cannot be written."""
        use = Use()
        if declaration.kind in FUNCTIONS:
            if call := self._prober.call(declaration):
                self._finish(use, self._call(use, call, 0), declaration)
        elif declaration.kind is not Kind.MACRO:
            self._use_entity(use, declaration)
        return use

    def _use_entity(self, use: Use, declaration: Declaration) -> None:
        probe = self._prober.probe(declaration)
        named = next((relative(check.code) for check in probe.checks if check.name == "use"), None)
        if named is None:
            return
        self._set_up(use, [c.code for c in probe.checks if c.name in ("context", "sample")])
        itself = named.partition(" = ")[2].removesuffix(";")
        if declaration.kind is Kind.ASPECT:
            use.statements.append(f"return q.get_device().has({itself});")
            use.gives_value = True
        elif declaration.kind is Kind.INFO_DESCRIPTOR and declaration.queried_class:
            queried = self._value(use, declaration.queried_class, "queried", 0)
            group = declaration.scope.rpartition("::")[2]
            query = _QUERIES.get(group, "get_info<{}>()").format(itself)
            self._finish(use, f"{queried}.{query}", declaration)
        elif declaration.kind is Kind.FIELD:
            owner = self._value(use, declaration.scope, "object", 0)
            self._finish(use, f"{owner}.{declaration.name}", declaration)
        elif declaration.kind in (Kind.ENUMERATOR, Kind.VARIABLE):
            self._finish(use, re.sub(r"^decltype\((.*)\)$", r"\1", itself), declaration)
        else:
            use.statements.append(f"using Subject = {itself};")

    def _finish(self, use: Use, expression: str, declaration: Declaration) -> None:
        result = strip_qualifiers(declaration.type or "auto")
        result = use.aliases.get(result, result)
        use.in_kernel |= _class_of(self._names.qualify(result, declaration)) in _IN_KERNEL
        is_value = _NUMBER.fullmatch(result) or (result == "std::string" and not use.in_kernel)
        use.gives_value = bool(is_value) and not use.in_command_group
        if use.gives_value:
            statement = f"out[i] = {expression};" if use.in_kernel else f"return {expression};"
        else:
            statement = f"{expression};" if result == "void" else f"auto&& result = {expression};"
        if use.in_command_group:
            use.statements += ["q.submit([&](sycl::handler& cgh) {", f"  {statement}", "}).wait();"]
        else:
            use.statements.append(statement)

    def _set_up(self, use: Use, statements: list[str]) -> None:
        for statement in map(relative, statements):
            alias = _ALIAS.fullmatch(statement)
            if statement in use.statements or (alias and alias[1] in use.aliases):
                continue
            for name in re.findall(r"syclspec_probe::(\w+)", statement):
                definition, spelling = _STAND_INS.get(name, _STAND_INS["plain"])
                use.statements += [] if definition in use.statements else [definition]
                statement = statement.replace(f"syclspec_probe::{name}", spelling)
            use.statements.append(statement)
            if alias := _ALIAS.fullmatch(statement):
                use.aliases[alias[1]] = alias[2]

    def _call(self, use: Use, call: Call, depth: int) -> str:
        self._set_up(use, list(call.setup))
        on = self._value(use, call.object_type, "object", depth) if call.object_type else ""
        count = call.required if depth else len(call.argument_types)
        arguments = [
            self._value(use, type_, name or f"argument{number}", depth)
            for number, (type_, name) in enumerate(
                zip(call.argument_types[:count], call.argument_names, strict=False), 1
            )
        ]
        return relative(call.expression(arguments, on))

    def _value(self, use: Use, type_: str, wanted_name: str, depth: int) -> str:
        """An lvalue, or one of the objects that every snippet has."""
        declared = relative(strip_qualifiers(type_))
        kind = _class_of(use.aliases.get(declared, declared))
        if kind in _ON_HOST:
            use.in_command_group |= kind == "sycl::handler"
            return _ON_HOST[kind]
        if kind in _IN_KERNEL:
            use.in_kernel = True
            return _IN_KERNEL[kind]
        if lambda_ := re.fullmatch(r"decltype\((\w+)\)", use.aliases.get(declared, "")):
            return lambda_[1]
        initial = self._enumerators.get(kind) or self._made(use, kind, depth)
        name = use.identifiers.claim(wanted_name)
        use.statements.append(f"{declared} {name}{f' = {initial}' if initial else '{}'};")
        return f"std::move({name})" if type_.endswith("&&") else name

    def _made(self, use: Use, kind: str, depth: int) -> str | None:
        """A call that gives an object of one of the extension's own classes."""
        if depth >= _MAX_DEPTH or kind not in self._names.own:
            return None
        calls = filter(None, map(self._prober.call, self._makers[kind][:16]))
        usable = [c for c in calls if kind not in map(_class_of, c.argument_types[: c.required])]
        # A class that is made from a group is meant for kernels.
        best = min(usable, key=lambda c: (not _takes_group(c), c.required), default=None)
        if best is None or (not best.required and _class_of(best.callee) == kind):
            return None  # `{}` says as much
        return self._call(use, best, depth + 1)


def _takes_group(call: Call) -> bool:
    return any(name in text for text in (*call.setup, *call.argument_types) for name in _IN_KERNEL)


def _class_of(type_: str) -> str:
    return split_template(relative(strip_qualifiers(type_)))[0]
