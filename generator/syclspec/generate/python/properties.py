"""An extension's properties, as the keywords of whatever takes a list of them."""

from dataclasses import replace

from syclspec.generate.python.overloads import property_list
from syclspec.generate.python.plan import Argument, Overload
from syclspec.generate.python_text import Names
from syclspec.model import Declaration
from syclspec.render.layout import property_owner

# What dpctl can also ask of a queue, and so must not be lost to those who make one with ours.
_OF_CORE_QUEUES = ("in_order", "enable_profiling")
_DEVICE = Argument(name="device", cpp="sycl::device", annotation="dpctl.SyclDevice")
_CONTEXT = Argument(name="context", cpp="sycl::context", annotation="dpctl.SyclContext")
_CONSTRUCTORS: dict[str, tuple[str, list[tuple[Argument, ...]]]] = {
    "queue": ("dpctl.SyclQueue", [(_DEVICE,), (_CONTEXT, _DEVICE)]),
    "context": ("dpctl.SyclContext", [(_DEVICE,)]),
}


class Properties:
    def __init__(self) -> None:
        self.makers: dict[str, Overload] = {}  # by keyword
        self._owners: dict[str, str | None] = {}  # of those that a `property_list` takes
        self._names = Names(["self", "args", "kwargs", "properties", "dtype"])

    def add(self, declaration: Declaration, maker: Overload) -> None:
        """`declaration` is the property's class or constant."""
        if not any(each.keyword_only or each.is_pack for each in maker.arguments):
            keyword = self._names.claim(declaration.name)
            self.makers[keyword], self._owners[keyword] = maker, property_owner(declaration)

    def constructors(self) -> dict[str, list[Overload]]:
        """For the core classes that take the properties, since dpctl's constructors do not."""
        if "queue" in self._owners.values():
            for name in _OF_CORE_QUEUES:
                cpp = f"sycl::property::queue::{name}"
                keyword = self._names.claim(name)
                self._owners[keyword] = "queue"
                self.makers[keyword] = Overload(
                    expression=f"{cpp}()", arguments=(), returns=cpp, annotation="object"
                )
        return {
            owner: [_constructor(owner, annotation, arguments) for arguments in lists]
            for owner, (annotation, lists) in _CONSTRUCTORS.items()
            if owner in self._owners.values()
        }

    def with_keywords(self, overload: Overload, taken: set[str]) -> Overload:
        """`taken` has the names of the function's own parameters."""
        listed = next((each for each in overload.arguments if each.name == "properties"), None)
        if listed is None:
            return overload
        is_core_list = listed.cpp.startswith("property_list")
        keywords = [
            _keyword(keyword, maker)
            for keyword, maker in self.makers.items()
            if (self._owners[keyword] is not None) == is_core_list and keyword not in taken
        ]
        return replace(overload, arguments=(*overload.arguments, *keywords))


def _keyword(name: str, maker: Overload) -> Argument:
    annotations = [each.annotation for each in maker.arguments]
    if not annotations:
        return Argument(name=name, cpp="", annotation="bool", default="False", keyword_only=True)
    value = f"tuple[{', '.join(annotations)}]" if annotations[1:] else annotations[0]
    annotation = f"{value} | None"
    return Argument(name=name, cpp="", annotation=annotation, default="None", keyword_only=True)


def _constructor(owner: str, annotation: str, arguments: tuple[Argument, ...]) -> Overload:
    values = ", ".join(f"${each.name}" for each in arguments)
    return Overload(
        expression=f"sycl::{owner}({values}, $properties)",
        arguments=(*arguments, property_list("property_list")),
        returns=f"sycl::{owner}",
        annotation=annotation,
        paragraphs=(f"A {owner} with these properties.",),
    )
