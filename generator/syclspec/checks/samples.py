"""A sample: an argument for each of a declaration's template parameters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product

from syclspec.model import TemplateParameter

MAX_SAMPLES = 80  # for one declaration
UNNAMED = "Unnamed"  # starts the name that is given to a parameter without one


@dataclass(frozen=True, slots=True)
class Binding:
    parameter: TemplateParameter
    argument: str  # in the declaration's own scope; "" is an empty pack
    typical: bool = False  # an argument that the parameter's name, type or default calls for
    every: bool = False  # it must work unless the spec limits the parameter

    @property
    def name(self) -> str:
        return self.parameter.name or ""

    @property
    def is_unnamed(self) -> bool:
        return self.name.startswith(UNNAMED)

    @property
    def is_default(self) -> bool:
        return self.argument == self.parameter.default

    @property
    def is_stand_in(self) -> bool:
        """Whether it is one of the prelude's types, which only resemble real arguments."""
        return "syclspec_probe::" in self.argument and not self.typical

    @property
    def is_chosen_value(self) -> bool:
        """Whether it is one size or mode among many."""
        return not (is_type(self.parameter) or self.every or self.is_default)


@dataclass(frozen=True, slots=True)
class Sample:
    """The enclosing classes' arguments come first, then the declaration's own."""

    bindings: tuple[Binding, ...] = ()

    @property
    def arguments(self) -> dict[str, str]:
        return {each.name: each.argument for each in self.bindings}

    def with_argument(self, name: str, argument: str) -> "Sample":
        return Sample(
            tuple(Binding(b.parameter, argument) if b.name == name else b for b in self.bindings)
        )

    def __str__(self) -> str:
        named = (each for each in self.bindings if not each.is_unnamed)
        shown = (f"{each.name} = {each.argument or '(none)'}" for each in named)
        return ", ".join(shown).replace("syclspec_probe::", "")


def is_type(parameter: TemplateParameter) -> bool:
    return parameter.type in {"typename", "class"}


def is_template(parameter: TemplateParameter) -> bool:
    return parameter.type.startswith("template")


def likely_samples(
    candidates: Sequence[Sequence[Binding]], most: int
) -> Iterator[tuple[Binding, ...]]:
    """Each candidate that must work, and the first `most` of the others, in few combinations."""

    def diagonal(varies: Callable[[Binding], bool]) -> Iterator[tuple[Binding, ...]]:
        lists = [[each[0], *filter(varies, each[1:])] for each in candidates]
        for index in range(max(map(len, lists), default=1)):
            yield tuple(each[index] if index < len(each) else each[0] for each in lists)

    # Those that must work are tried apart from those that may not.
    yield from diagonal(lambda binding: binding.every)
    yield from islice(diagonal(lambda binding: not binding.every), most)


def wider_samples(candidates: Sequence[Sequence[Binding]]) -> Iterator[tuple[Binding, ...]]:
    """The first candidates with all, then one, then two of the parameters changed."""
    base = [each[0] for each in candidates]
    arguments = dict.fromkeys(binding.argument for each in candidates for binding in each[1:])
    changes: list[tuple[int, Binding]] = [
        (position, each[index])
        for index in range(1, max(map(len, candidates), default=0))
        for position, each in enumerate(candidates)
        if index < len(each)
    ]

    def changed(*made: tuple[int, Binding]) -> tuple[Binding, ...]:
        return tuple(dict(made).get(position, first) for position, first in enumerate(base))

    for number, argument in enumerate(islice(arguments, MAX_SAMPLES // 2 + 8)):
        alike = [change for change in changes if change[1].argument == argument]
        yield changed(*([each for each in alike if not each[1].parameter.pack] or alike))
        yield from map(changed, alike if len(alike) > 1 and number < 12 else ())
    for pair in combinations(changes[:12], 2):
        yield changed(*pair)
    yield from islice(product(*candidates), MAX_SAMPLES)
