"""The C++ behind a module's calls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from syclspec.bindings.calls import Call, Types
from syclspec.files import read_text
from syclspec.generate.python.cpp_types import CppType


@dataclass(frozen=True)
class Instance:
    """A call with its template arguments chosen. It is one C function."""

    call: Call
    constants: tuple[tuple[str, str], ...]  # a parameter's name, and its value in C++

    def spell(self, text: object) -> str:
        variables = {name: f"{name}_argument" for name in self.call.variables}
        return Template(str(text)).substitute(variables, **dict(self.constants))


def entry_name(number: int) -> str:
    return f"syclspec_call_{number}"


def library_source(instances: Sequence[Instance], types: Types) -> str:
    """A function named `entry_name(n)` for the nth instance."""
    named = {
        name
        for instance in instances
        for cpp in (*instance.call.variables.values(), instance.call.result)
        for name in _names_in(cpp)
    }
    return "\n".join(
        [
            read_text(Path(__file__).with_name("wire.hpp")),
            *(_enumerators(name, types) for name in sorted(named) if types.members(name)),
            *(_entry(number, instance, types) for number, instance in enumerate(instances)),
        ]
    )


def macro_source(macro: str) -> str:
    return (
        f"#ifndef {macro}\n#define {macro} 0\n#endif\n"
        f'extern "C" int {entry_name(0)}() {{ return {macro} + 0; }}\n'
    )


def _names_in(cpp: CppType) -> Iterator[str]:
    yield cpp.name
    for argument in cpp.arguments:
        yield from _names_in(argument)


def _enumerators(name: str, types: Types) -> str:
    members = (types.members(name) or {}).values()
    listed = ", ".join(f"SYCLSPEC_ENUMERATOR({name}, {member})" for member in members)
    return (
        "namespace syclspec_wire {\n"
        f"template <> std::vector<Enumerator<{name}>> enumerators() {{ return {{{listed}}}; }}\n"
        "}"
    )


def _entry(number: int, instance: Instance, types: Types) -> str:
    call = instance.call
    reads = "".join(
        f"    auto &&${name} = syclspec_wire::Wire<{cpp}>::read(request);\n"
        for name, cpp in call.variables.items()
    )
    if call.result.name == "void":
        statement = call.expression
    elif call.result.name in types.classes and not types.members(call.result.name):
        # Made in place, since the class need not be movable.
        statement = f"reply.hand_over(new {call.result}({call.expression}))"
    else:
        statement = f"syclspec_wire::Wire<{call.result}>::write(reply, {call.expression})"
    return instance.spell(
        f'extern "C" void {entry_name(number)}(const char *bytes,\n'
        "    syclspec_wire::Receiver receive) {\n"
        "  syclspec_wire::answer(bytes, receive,\n"
        "      [](syclspec_wire::Request &request, syclspec_wire::Reply &reply) {\n"
        f"{reads}    {statement};\n"
        "  });\n"
        "}\n"
    )
