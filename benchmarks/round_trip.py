"""Each real spec's header must compile, be seen by the compiler, and pass `validate`."""

import subprocess
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import syclspec
from benchmarks.declared_names import declared_names
from benchmarks.harness import Figure, corpus_specs, main
from syclspec.config import Config
from syclspec.cpp import with_names_replaced
from syclspec.files import write_atomically
from syclspec.generate.headers import header_files, header_path, shadow_macro
from syclspec.generate.template_files import make_environment
from syclspec.implementations.implementation import find_implementation
from syclspec.model import Kind, Outcome, Severity
from syclspec.render.parts import Parts
from syclspec.render.shadow import STAND_INS, shadow_namespace
from syclspec.toolchain import clang, host
from syclspec.validate import validate

STRICT = ("-Wall", "-Wextra", "-Werror")


class RoundTrip:
    """Generated headers in a folder, and each check of them. A check gives its complaints."""

    def __init__(self, extensions, folder, standard=17):
        self.extensions = extensions
        self.folder, self.standard = Path(folder), standard
        self.implementation = find_implementation(Config(std=f"c++{standard}"))
        environment = make_environment()
        for extension in extensions:
            for path, text in header_files(extension, extensions, environment, standard).items():
                write_atomically(self.folder / path, text)

    def source(self, extension, shadow=None):
        switch = "" if shadow is None else f"#define {shadow_macro(extension)} {shadow}\n"
        macro = extension.feature_macro
        # Whatever version the implementation has, the header then shows all of its own.
        reset = f"#undef {macro.name}\n" if macro and shadow else ""
        return f'{switch}{reset}#include "{self.folder / header_path(extension)}"\n'

    def gcc(self, source):
        implementation = self.implementation
        command = [
            *(
                *implementation.compiler.command,
                f"-std={implementation.standard}",
                "-fPIC",
                "-pthread",
                *STRICT,
            ),
            *("-DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING", *implementation.flags),
            *("-include", host.precompiled_header(implementation), "-fsyntax-only", "-xc++", "-"),
        ]
        run = subprocess.run(command, input=source, capture_output=True, text=True)
        errors = [line for line in run.stderr.splitlines() if "error" in line]
        return (errors or [run.stderr]) if run.returncode else []

    def libclang(self, source):
        return [str(each) for each in clang.parse(self.implementation, source, flags=STRICT).errors]

    def unseen(self, extension):
        """The declarations that the compiler does not find in the generated files."""
        read = partial(declared_names, self.folder)
        parsed = clang.parse(self.implementation, self.source(extension, shadow=1), read=read)
        seen = Counter(map(_key, parsed.data))
        later = self._for_later_cpp(extension)
        wanted = Counter(
            _key(each.name)
            for each in extension.declarations
            if each.kind is not Kind.MACRO and each.id not in later
        )
        return [f"{name} is not seen" for name in wanted - seen]

    def _for_later_cpp(self, extension):
        """The ids of what the header hides from the standard that it is compiled as."""
        parts = Parts(extension, self.extensions)
        return {
            declaration.id
            for declaration in parts.declarations
            for each in parts.names.enclosing(declaration)
            if parts.standard(each) > self.standard or parts.later_library(each)
        }

    def invalid(self, extension):
        """What `validate` does not pass when the header's shadow stands for the implementation.

        A clause from which no check could be derived is `untested`, whatever the header says.
        """
        wrapper = self.folder / f"{extension.name}.hpp"
        alias = f"#define sycl {shadow_namespace(extension)}::sycl\n"
        wrapper.write_text(self.source(extension, shadow=1) + alias)
        moved = replace(extension, declarations=tuple(map(_on_stand_in, extension.declarations)))
        run = validate([moved], self.implementation, Config(), references={moved.name: wrapper})
        later = self._for_later_cpp(extension)
        return [
            f"{each.outcome}: {each.reason}: {each.id}: {each.message}"
            for each in run.results
            if each.outcome not in (Outcome.PASS, Outcome.UNTESTED)
            and later.isdisjoint((each.id, each.id.rpartition("/")[0]))
        ]

    def complaints(self, extension, *, gcc=True):
        for shadow in (None, 1):
            source = self.source(extension, shadow)
            if found := self.libclang(source) or (gcc and self.gcc(source)):
                return found
        return self.unseen(extension) or self.invalid(extension)

    def failures(self):
        """The complaints about each header that has any. g++ is slow, so it gets all at once."""
        found = {each.name: self.complaints(each, gcc=False) for each in self.extensions}
        sound = [each for each in self.extensions if not found[each.name]]
        if any(self.gcc("".join(self.source(e, shadow) for e in sound)) for shadow in (None, 1)):
            found |= {each.name: self.complaints(each) for each in sound}
        return {name: complaints for name, complaints in found.items() if complaints}


def faulty(extensions, failed):
    """Those of the failed specs in which `lint --compile` finds an error."""
    files = {each.file: each.name for each in extensions if each.name in failed}
    findings = syclspec.lint_specs(files, compile=True).findings if files else ()
    return {files.get(each.file) for each in findings if each.severity is Severity.ERROR}


def _key(name):
    """Clang spells constructors, conversions and deduction guides in ways of its own."""
    name = name.removeprefix("<deduction guide for ").removesuffix(">" * name.startswith("<"))
    if name.startswith("operator"):
        return "conversion" if name.startswith("operator ") else name
    return name.partition("<")[0]


def _on_stand_in(declaration):
    """Core classes cannot be reopened, so what is added to them is checked on their stand-ins."""
    if not declaration.extends_core:
        return declaration
    namespace, _, name = declaration.scope.rpartition("::")
    scope = f"{namespace}::{STAND_INS}::{name}"
    # In its own signature, the class's name still means the real one.
    real = with_names_replaced(declaration, {name: declaration.scope})
    return replace(real, scope=scope, qualified_name=f"{scope}::{declaration.name}")


def figures():
    extensions = syclspec.load_specs([corpus_specs()]).extensions
    with tempfile.TemporaryDirectory() as folder:
        failed = RoundTrip(extensions, folder).failures()
    unexplained = sorted(failed.keys() - faulty(extensions, failed))
    yield Figure(
        f"round trip: headers that hold, of {len(extensions)}",
        len(extensions) - len(failed),
        at_least=45,
        detail="not " + ", ".join(failed) if failed else "",
    )
    yield Figure(
        "round trip: the rest, where lint finds no error",
        len(unexplained),
        at_most=0,
        detail=", ".join(unexplained),
    )


if __name__ == "__main__":
    main(figures)
