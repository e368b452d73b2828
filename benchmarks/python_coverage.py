"""How much of the real specs' host API the generated modules can call. Each overload is called."""

import contextlib
import importlib.util
import re
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np

import syclspec
from benchmarks.harness import Figure, corpus_specs, main
from syclspec import bindings
from syclspec.cpp import FUNCTIONS, tokenize
from syclspec.generate.python.kernel_only import kernel_only
from syclspec.generate.python.planner import plan_module
from syclspec.generate.python.template_parameters import NEEDS_KERNEL
from syclspec.model import Kind, Outcome

_CALLED = (FUNCTIONS - {Kind.DESTRUCTOR, Kind.DEDUCTION_GUIDE}) | {
    Kind.INFO_DESCRIPTOR,
    Kind.VARIABLE,
    Kind.FIELD,
}
_KERNEL = "kernel void touch(global int *p) { p[0] = 1; }"


def load_module(path):
    found = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    return module


def host_declarations(extension, plan, results):
    """What the implementation has, and host code can call with no handler or C++ kernel."""
    excluded = kernel_only(extension) | {
        each.declaration for each in plan.left_out if each.reason == NEEDS_KERNEL
    }
    for each in extension.declarations:
        words = tokenize(" ".join([each.scope, *(p.type for p in each.parameters)]))
        needs_handler = not {"handler", "accessor"}.isdisjoint(words)
        is_callable = each.kind in _CALLED and "deleted" not in each.qualifiers
        result = results[each.id]
        is_absent = result.outcome is Outcome.NOT_IMPLEMENTED or result.reason == "missing"
        if is_callable and not (needs_handler or is_absent or each.id in excluded):
            yield each


class Values:
    """An argument for each C++ type. Sizes are small, and memory is large enough for them."""

    def __init__(self, module):
        import dpctl.memory
        import dpctl.program

        self.module = module
        self.queue = queue = dpctl.SyclQueue("cpu", property=["in_order", "enable_profiling"])
        self.usm = dpctl.memory.MemoryUSMHost(4096, queue=queue)
        self.kernel = lambda: dpctl.program.create_program_from_source(queue, _KERNEL)
        self.simple = {
            "bool": True,
            "sycl::queue": queue,
            "sycl::device": queue.sycl_device,
            "sycl::context": queue.sycl_context,
            "sycl::platform": queue.sycl_device.sycl_platform,
        }

    def template_arguments(self):
        """What to try for a type that only Constraints limit."""
        import ml_dtypes

        yield np.uint32(1)
        yield np.float16(1)
        yield np.ones(4, ml_dtypes.bfloat16)
        yield self.queue
        yield (1,)

    def of(self, cpp, generic):
        name, _, inside = cpp.partition("<")
        inside = inside.removesuffix(">")
        if cpp in self.simple:
            return self.simple[cpp]
        if python := self.module._library.types.get(name):
            return self._object(python, cpp, inside, generic)
        if cpp.endswith("void*"):
            return self.usm
        if cpp.endswith("*"):
            return np.frombuffer(self.usm, np.uint32)
        if cpp.endswith("&"):
            return np.zeros(1, np.uint32)
        if cpp.startswith("$"):
            return generic
        made = {
            "sycl::event": self.queue.submit_barrier,
            "sycl::kernel": lambda: self.kernel().get_sycl_kernel("touch"),
            "std::vector": lambda: [self.of(inside, generic)],
            "sycl::marray": lambda: np.ones(1, np.uint32),
            "sycl::nd_range": lambda: (1, 1),
            "sycl::half": lambda: np.float16(1),
        }
        return made.get(name, lambda: 1.0 if name in ("float", "double") else 1)()

    def _object(self, python, cpp, inside, generic):
        if not issubclass(python, bindings.Object):
            return next(iter(python))
        library = self.module._library
        if inside.startswith(("sycl::range", "sycl::nd_range")):
            generic = (1,) if inside.startswith("sycl::range") else ((1,), (1,))
        elif inside.startswith("sycl::"):
            generic = self.of(inside, generic)
        makers = [
            (name, call)
            for name, calls in library.calls.items()
            for call in calls
            if call.returns.partition("<")[0] == python._cpp_name
            and not re.search(rf"{python._cpp_name}\b", " ".join(call.types.values()))
        ]
        if not makers:
            raise NoValue(f"nothing gives a {cpp}")
        # One that takes arguments gives an object that is not empty.
        name, call = next((m for m in makers if self.arguments(m[1], generic)[0]), makers[0])
        args, kwargs = self.arguments(call, generic)
        return library.call(name, *args, **kwargs)

    def arguments(self, call, generic):
        args, kwargs = [], {}
        for name, role in call.roles.items():
            is_required = name not in call.defaults
            if role.name == "VALUE" or (role.name == "CONSTANT" and is_required):
                value = self.of(call.types[name], generic)
                args.append(256 if role.name == "CONSTANT" and value == 1 else value)
            elif role.name == "PACK" and "sycl::kernel" in call.types.values():
                args.append(self.usm)
            elif role.name == "TYPE" and is_required:
                kwargs[name] = getattr(generic, "dtype", type(generic))
        return args, kwargs


class NoValue(Exception):
    pass


def outcome(values, name, call, generics):
    """None if the overload was reached and returned or threw a `sycl::exception`; else why not."""
    from syclspec.bindings.functions import OverloadSet

    why = "it was not reached"
    for generic in generics if call.variables else generics[:1]:
        try:
            args, kwargs = values.arguments(call, generic)
            values.module._library.short_calls.clear()  # they do not tell which overload they are
            with (
                mock.patch.object(
                    OverloadSet, "run", autospec=True, side_effect=OverloadSet.run
                ) as run,
                contextlib.suppress(bindings.SyclError),  # the device lacks an aspect
            ):
                values.module._library.call(name, *args, **kwargs)
            values.queue.wait()
        except bindings.SyclError:
            return "the device cannot make its object"
        except bindings.NotAvailableError:
            why = "the implementation refuses the call"
        except (TypeError, NoValue):
            why = why if "refuses" in why else "no sample argument suits it"
        else:
            if run.call_args.args[1].match.instantiation.call is call:
                generics.insert(0, generics.pop([id(g) for g in generics].index(id(generic))))
                return None
            why = "another overload takes the same Python values"
    return why


def coverage(specs, folder):
    """For each host declaration's id, None if it was called, and else the reason."""
    extensions = syclspec.load_specs([specs]).extensions
    results = {each.id: each for each in syclspec.validate_specs([specs]).results}
    syclspec.generate_files([specs], output=folder, targets=["python"])
    work = []
    for extension in extensions:
        plan = plan_module(extension, extensions)
        if wanted := [each.id for each in host_declarations(extension, plan, results)]:
            work.append((plan, wanted, load_module(Path(folder, f"python/{extension.name}.py"))))
    compiled = [module._library.compiled for _, _, module in work]
    compiled[0].builder.compile_together(body for each in compiled for body in each.plain_bodies)
    found = {}
    for plan, wanted, module in work:
        values = Values(module)
        generics = list(values.template_arguments())
        reasons = {each.declaration: each.reason for each in plan.left_out}
        for function in plan.callables:
            calls = module._library.calls[function.key]
            for overload, call in zip(function.overloads, calls, strict=True):
                if overload.declaration in wanted and reasons.get(overload.declaration, "-"):
                    reasons[overload.declaration] = outcome(values, function.key, call, generics)
        found |= {each: reasons.get(each, "its class is left out") for each in wanted}
    return found


def figures():
    with tempfile.TemporaryDirectory() as folder:
        found = coverage(corpus_specs(), folder)
    reasons = Counter(filter(None, found.values()))
    called = len(found) - reasons.total()
    yield Figure(
        "Python: host declarations that were called, %",
        100 * called / len(found),
        at_least=90,
        detail=f"{called} of {len(found)}",
    )
    for reason, count in reasons.most_common():
        yield Figure("Python: not called", count, detail=reason)


if __name__ == "__main__":
    main(figures)
