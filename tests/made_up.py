"""Made-up specs and implementations, for planting faults."""

from dataclasses import dataclass, field

import syclspec
from support import source_block, write_spec
from syclspec.config import Config
from syclspec.implementations.implementation import find_implementation
from syclspec.validate import validate

CORE = """
namespace detail { struct location { static location here() noexcept; }; }
class context {};
class event {};
template <int Dimensions = 1> class range {};
template <int Dimensions = 1> class group {};
struct sub_group {};
template <typename T> struct is_property : std::false_type {};
"""


def write_implementation(root, code, macros=("SYCL_EXT_ACME_LANES 1",), **other_headers):
    """`code` goes into namespace sycl; `other_headers` into sycl/ext/acme/, not included."""

    def header(text):
        return f"#pragma once\nnamespace sycl {{ inline namespace _V1 {{\n{text}\n}} }}\n"

    folder = root / "include/sycl"
    (folder / "ext/acme").mkdir(parents=True, exist_ok=True)
    start = "#include <cstddef>\n#include <cstdint>\n#include <type_traits>\n"
    defines = "".join(f"#define {macro}\n" for macro in macros)
    (folder / "sycl.hpp").write_text(start + defines + header(CORE + code))
    for name, text in other_headers.items():
        (folder / f"ext/acme/{name}.hpp").write_text(header(text))
    return root


def run(specs, root, *, references=None, **settings):
    config = Config(sycl_root=root, **settings)
    extensions = [syclspec.load(path, config) for path in specs]
    return validate(extensions, find_implementation(config), config, references=references or {})


def outcomes(results):
    """By the last two parts of each subject; overloads are joined in the spec's order."""
    found = {}
    for result in results:
        name = result.subject.removeprefix("sycl::").removeprefix("ext::acme::")
        found[name] = f"{found.get(name, '')} {result.outcome}".strip()
    return found


@dataclass(frozen=True)
class Case:
    """A spec and an implementation in one namespace. What `expected` leaves out must pass."""

    name: str
    spec: str
    implementation: str
    expected: dict = field(default_factory=dict)
    says: str = ""  # some message has this
    prose: str = ""

    @property
    def extension(self):
        return f"sycl_ext_acme_{self.name}"


def run_cases(folder, cases):
    """All in one implementation, to need one precompiled header; the results by case."""
    specs = [
        write_spec(
            folder,
            source_block(f"namespace sycl::ext::acme::n_{case.name} {{\n{case.spec}\n}}")
            + f"\n{case.prose}\n",
            case.extension,
        )
        for case in cases
    ]
    code = "".join(f"namespace ext::acme::n_{c.name} {{\n{c.implementation}\n}}\n" for c in cases)
    macros = [f"{case.extension.upper()} 1" for case in cases]
    results = run(specs, write_implementation(folder / "impl", code, macros)).results
    return {c.name: [each for each in results if each.extension == c.extension] for c in cases}


def declared(results):
    """Without those of the checks that are derived from clauses."""
    ids = {each.id for each in results}
    return [each for each in results if each.id.rpartition("/")[0] not in ids]


def check_case(case, results):
    results = declared(results)
    found = {k.removeprefix(f"n_{case.name}::"): v for k, v in outcomes(results).items()}
    messages = "\n".join(each.message for each in results)
    assert len(found) > 1, "the spec declares nothing"
    unusual = {name: each for name, each in found.items() if set(each.split()) != {"pass"}}
    assert unusual == case.expected, messages
    assert case.says in messages
    for result in results:
        if result.outcome == "fail":
            assert result.spec.text
            assert result.implementation and result.implementation.text, result.message
