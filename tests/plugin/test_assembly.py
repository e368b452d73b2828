"""How the results of the headers and of the tests add up."""

import syclspec
from support import source_block, write_spec
from syclspec.conformance.assembly import assemble
from syclspec.conformance.plan import Ended
from syclspec.model import ImplementationInfo, Outcome, Result, Run

CLAUSES = "Constraints", "Mandates", "Preconditions", "Effects"


def test_a_requirement_is_untested_once_and_only_if_nothing_checks_it(tmp_path):
    block = source_block("namespace sycl::ext::acme { template <class T> void f(T x); }")
    text = block + "".join(f"\n_{label}:_ Something.\n" for label in CLAUSES)
    extension = syclspec.load(write_spec(tmp_path, text))
    constraints, mandates, _, effects = (each.id for each in extension.requirements)

    def result(id, outcome, requirement):
        about = {"extension": extension.name, "subject": "f", "requirements": (requirement,)}
        return Result(id=id, outcome=outcome, **about)

    headers = tuple(result(each, Outcome.UNTESTED, each) for each in (constraints, mandates))
    run = Run(implementation=ImplementationInfo(name="", version="", root=""), results=headers)
    tested = Ended(results=(result("test", Outcome.PASS, mandates),))
    results = assemble(run, [extension], [tested], ()).results
    assert [each.id for each in results] == [constraints, "test", effects]
