"""Made-up runs for the tests of reports."""

from dataclasses import replace

from syclspec.model import (
    CheckedExtension,
    DeviceInfo,
    Excerpt,
    ImplementationInfo,
    Outcome,
    Requirement,
    Result,
    Run,
    Status,
    Timing,
)

HOSTILE = "</pre></script><img src=x onerror=\"document.title='run'\"> ]]> & \x1b[31m\x00 end"
CPU = DeviceInfo(name="Acme <Quad>", filter="opencl:cpu:0")


def sample_run(version="2.0", broken=("f1",), extensions=1, functions=4):
    """Every function but the last has a test, and the `broken` ones fail it."""
    checked, results = [], []
    for name in (f"sycl_ext_acme_lanes{number}" for number in range(extensions)):
        requirements = []
        for index in range(functions):
            function = f"f{index}"
            declaration = f"{name}/acme::{function}(vec<int,2>)"
            requirement = Requirement(
                id=f"{declaration}/returns",
                subject=function,
                declaration=declaration,
                kind="returns",
                text=f"Whether `a<b` in lane {index}. {HOSTILE}",
                file=f"specs/{name}.asciidoc",
                line=40 + index,
            )
            requirements.append(requirement)
            spec = Excerpt(file=requirement.file, line=requirement.line, text=f"int {function}()")
            about = {"extension": name, "subject": function, "spec": spec}
            results.append(Result(id=declaration, outcome=Outcome.PASS, **about))
            about["requirements"] = (requirement.id,)
            if index == functions - 1:
                results.append(Result(id=requirement.id, outcome=Outcome.UNTESTED, **about))
                continue
            about |= {"id": f"{declaration}/test_{function}", "device": CPU.filter}
            if function in broken:
                found = Excerpt(file="impl/lanes.hpp", line=7, text="long f1()")
                about |= {"message": f"Got 3. {HOSTILE}", "implementation": found}
                about |= {"reason": "wrong-value", "faults": ("wrong-value",)}
            outcome = Outcome.FAIL if function in broken else Outcome.PASS
            results.append(Result(outcome=outcome, **about))
        file, wanted = requirements[0].file, tuple(requirements)
        checked.append(
            CheckedExtension(name=name, file=file, status=Status.SUPPORTED, requirements=wanted)
        )
    timed = {"extension": checked[0].name, "case": "submit", "device": CPU.filter}
    return Run(
        implementation=ImplementationInfo(name="Acme", version=version, root="impl"),
        devices=(CPU,),
        extensions=tuple(checked),
        results=tuple(results),
        timings=tuple(
            Timing(parameter=f"{n} events", seconds=(n * 1e-6, n * 2e-6, n * 3e-6), **timed)
            for n in (1, 100)
        ),
    )


def on_two_devices(run):
    gpu = DeviceInfo(name="Acme Graphics", filter="level_zero:gpu:0")
    again = (replace(result, device=gpu.filter) for result in run.results if result.device)
    return replace(run, devices=(CPU, gpu), results=(*run.results, *again))


def with_results(run, keep, **changes):
    """The run, with these changes to each result for which `keep` holds."""
    return replace(run, results=tuple(replace(r, **changes) if keep(r) else r for r in run.results))
