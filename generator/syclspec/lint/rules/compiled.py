"""The rules whose findings come from the compiler. `lint.compile` makes them."""

from syclspec.lint.rule import Rule
from syclspec.model import Severity

synopsis_compile = Rule(
    "synopsis-compile",
    Severity.ERROR,
    """A synopsis does not compile. This needs `--compile`.

    The declarations are compiled after `<sycl/sycl.hpp>`, whether or not the implementation has the
    extension. Where the fault may lie outside the spec, for instance in a dependency whose spec is
    not in sight, the finding is a warning.
    """,
)
clause_compile = Rule(
    "clause-compile",
    Severity.ERROR,
    """The code in a clause does not compile. This needs `--compile`.

    "Equivalent to" code is compiled as the body of its function. An expression in a Constraints,
    Mandates or Returns clause is compiled with the function's parameters in scope.

    A template is compiled for sample arguments, so only what is wrong for all arguments is
    reported: bad syntax, a name that nothing declares, or a call with the wrong number of
    arguments. Where the prose may define the name, the finding is a warning.
    """,
)
example_compile = Rule(
    "example-compile",
    Severity.ERROR,
    """An example does not compile against the spec's own declarations. This needs `--compile`.

    An example that includes `<sycl/sycl.hpp>` and defines `main` is checked as a whole program. Any
    other is a fragment, which may use names that it does not declare. A call whose template
    arguments cannot be deduced is an error in both, also inside a kernel.

    Where the fault may lie outside the spec, the finding is a warning. A line whose comment calls
    it an error, illegal or incorrect is not reported. Of an example's `#include` lines, only those
    for standard and SYCL headers are followed.
    """,
)
COMPILE_RULES = (synopsis_compile, clause_compile, example_compile)
