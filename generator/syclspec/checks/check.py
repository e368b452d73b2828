"""A check: a piece of C++, and what must happen to it."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import Literal

_HEADERS = (Path(__file__).parent / name for name in ("prelude.hpp", "derived/samples.hpp"))
PRELUDE = "".join(path.read_text(encoding="utf-8") for path in _HEADERS)
HELPERS = "::syclspec_probe::"  # the namespace of PRELUDE


class Expect(StrEnum):
    """What must happen, which also says what a check's `code` is."""

    COMPILES = "compiles"  # declarations at namespace scope, such as a static_assert
    NOT_VIABLE = "not-viable"  # an expression that depends on the type `Z`; it must fail softly
    ILL_FORMED = "ill-formed"  # declarations that the compiler must refuse
    WARNS = "warns"  # declarations that draw the warning `expected`: "-Wdeprecated-declarations"
    LINKS = "links"  # declarations that compile and link
    VALUE = "value"  # an expression that, when it is run, equals the expression `expected`
    THROWS = "throws"  # an expression that throws the errc `expected`; with "", that does not


class Role(Enum):
    """What it means when a check does not hold."""

    CONTEXT = auto()  # nothing: the line only brings names into scope
    LOOKUP = auto()  # if the name was not found, that it is missing; otherwise nothing
    SAMPLE = auto()  # the sample does not suit this implementation
    OWNER = auto()  # the class that holds the declaration cannot be used
    SPEC = auto()  # the spec's own types are wrong or missing, so nothing later can be judged
    USE = auto()  # the declaration cannot be used at all with this sample
    DETAIL = auto()  # it can, but not in every way that the spec allows
    TENTATIVE = auto()  # as DETAIL if its static_assert fails; any other error shows nothing


@dataclass(frozen=True, slots=True)
class Check:
    name: str  # "noexcept"
    code: str
    complaint: str = ""  # what to say of the subject if it does not hold: "is not noexcept"
    _: KW_ONLY
    expect: Expect = Expect.COMPILES
    expected: str = ""
    fault: str = ""  # the reason code if it does not hold: "not-noexcept"
    subject: str = ""  # a declaration's id; a probe's checks leave it to the probe
    requirements: tuple[str, ...] = ()  # the ids of those that it speaks for
    setup: tuple[str, ...] = ()  # C++ that comes first; if that is refused, nothing is shown
    preamble: str = ""  # one line at global scope, before the setup
    place: Literal["host", "device"] = "host"  # as which code it is compiled or run
    role: Role = Role.DETAIL
    arguments: int | None = None  # if it names the type of a call, how many that call passes

    @property
    def statement(self) -> str:
        """The code as the compiler gets it, after `PRELUDE` and `setup`."""
        if self.expect is Expect.NOT_VIABLE:
            use = f"template <typename Z> using use = decltype({self.code});"
            return f"{use} static_assert(!{HELPERS}compiles<use>);"
        return self.code


def asserted(
    name: str, condition: str, complaint: str, fault: str, role: Role = Role.DETAIL
) -> Check:
    return Check(name, f"static_assert({condition});", complaint, fault=fault, role=role)
