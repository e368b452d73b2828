"""A call whose template arguments are chosen, and the C++ that makes it."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from string import Template

from syclspec.bindings import converters
from syclspec.bindings.calls import Call, ParameterRole
from syclspec.bindings.converters import Converter
from syclspec.bindings.types import ModuleTypes
from syclspec.cpp import TypeNode
from syclspec.render.python_types import COPY, KERNEL, PROPERTIES, PROPERTY_LIST, parse_pattern

LISTS = {ParameterRole.PROPERTIES: PROPERTIES, ParameterRole.PROPERTY_LIST: PROPERTY_LIST}
SELF = "self"  # a result that is the object on which the call was made
_MAX_AHEAD = 32  # instantiations of one template; further ones are compiled when they are called


class Instantiation:
    """`chosen` has the C++ for each template argument, and `pack` the types in a pack."""

    def __init__(
        self, call: Call, types: ModuleTypes, chosen: Mapping[str, str], pack: Sequence[str] = ()
    ) -> None:
        self.call, self.chosen = call, chosen
        self.arguments: dict[str, Converter] = {
            name: types.converter(self.type(call.types[name]))
            for name, role in call.roles.items()
            if role is ParameterRole.VALUE or role in LISTS
        }
        self.pack = [
            converters.Pointer(cpp, None, writes=False, usm_only=True)
            if takes_kernel(call) and cpp.endswith("*")
            else types.converter(parse_pattern(cpp))
            for cpp in pack
        ]
        self.result = None
        if call.returns not in ("void", SELF):
            self.result = types.converter(self.type(call.returns), is_generic="$" in call.returns)

    def type(self, pattern: str) -> TypeNode:
        return parse_pattern(Template(pattern).substitute(self.chosen))

    def source(self) -> str:
        """The body of a function that has a `request` and a `reply`."""
        packed = {f"packed{number}": each for number, each in enumerate(self.pack)}
        names = dict(self.chosen)
        lines = []
        for name, converter in (self.arguments | packed).items():
            lines.append(f"auto &&{name}_argument = {converter.tag}::read(request);")
            names[name] = f"{name}_argument" + ".value" * isinstance(converter, converters.Written)
        expression = self.call.expression
        for name in (name for name, role in self.call.roles.items() if role is ParameterRole.PACK):
            # A kernel takes some arguments only as rvalues.
            names[name] = ", ".join(f"{COPY}({names[each]})" for each in packed)
            expression = expression if packed else re.sub(rf", \${name}\b", "", expression)
        expression = Template(expression).substitute(names)
        if self.result is None:
            lines.append(f"{expression};")
        elif isinstance(self.result, converters.Instance):
            # Made in place, since the class need not be movable.
            lines.append(f"reply.hand_over(new {self.result.cpp}({expression}));")
        else:
            lines.append(f"{self.result.tag}::write(reply, {expression});")
        return "\n".join(lines)


def takes_kernel(call: Call) -> bool:
    return KERNEL in call.types.values()


def foreseen(call: Call, types: ModuleTypes, of_type: str | None = None) -> Iterator[Instantiation]:
    """The instantiations that need no choice but an enumerator's. With `of_type`, those that need
    a type as well, for that type."""
    choices: dict[str, list[str]] = {}
    for name, role in call.roles.items():
        if role is ParameterRole.CONSTANT:
            cpp = call.types[name]
            choices[name] = [f"{cpp}::{member}" for member in types.members(cpp).values()]
        elif role in LISTS:
            choices[call.types[name].removeprefix("$")] = [f"{LISTS[role]}<>"]
    open_ = [name for name in call.variables if name not in choices]
    if bool(open_) != bool(of_type):
        return
    choices |= {name: [of_type or ""] for name in open_}
    for values in itertools.islice(itertools.product(*choices.values()), _MAX_AHEAD):
        try:
            yield Instantiation(call, types, dict(zip(choices, values, strict=True)))
        except (TypeError, ValueError):  # the template is not for this type
            return
