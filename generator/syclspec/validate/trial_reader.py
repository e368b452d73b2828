"""From the compiler's errors and syntax tree to what happened to a probe."""

from collections.abc import Mapping
from dataclasses import replace

from syclspec.checks import Check, Probe, Role
from syclspec.checks import ReasonCode as Code
from syclspec.cpp import FUNCTIONS, identifiers
from syclspec.model import Kind, Qualifier
from syclspec.toolchain.clang import Diagnostic
from syclspec.toolchain.clang_aliases import Aliases, Question
from syclspec.validate import clang_messages as clang
from syclspec.validate.compilation import Compilation
from syclspec.validate.overloads import CalleeMatcher, specifier_faults
from syclspec.validate.trials import Fault, State, Trial

_OF_CONSTANTS = frozenset({Kind.ENUMERATOR, Kind.ASPECT, Kind.CONCEPT})
_READ_FROM_CALLEE = frozenset({Qualifier.CONSTEXPR, Qualifier.CONSTEVAL})


def question_about(probe: Probe) -> Question:
    """What `TrialReader` needs of the probe's syntax tree."""
    declaration = probe.declaration
    if declaration.kind not in FUNCTIONS:
        alias = "itself" if declaration.kind in _OF_CONSTANTS else "Itself"
        return Question(entity=(alias, declaration.name), owner="Owner")
    calls = tuple(each.name for each in probe.checks if each.arguments is not None)
    details = probe.is_unqualified or not _READ_FROM_CALLEE.isdisjoint(declaration.qualifiers)
    details |= any(each.default is not None for each in declaration.parameters)
    return Question(calls, details, owner="Owner")


class TrialReader:
    def __init__(
        self,
        probe: Probe,
        compilation: Compilation,
        errors: Mapping[int, Diagnostic],
        aliases: Aliases,
        overloads: CalleeMatcher,
    ) -> None:
        """`errors` are by the number of the check; the provisos are numbered after the checks."""
        self._probe = probe
        self._declaration = probe.declaration
        self._compilation = compilation
        self._errors = errors
        self._aliases = aliases
        self._overloads = overloads
        self._callee = aliases.callees.get("call")
        self._faults: list[Fault] = []
        self._is_usable = self._is_loose = False

    def trial(self) -> Trial:
        probe = self._probe
        for number, stray in self._errors.items():
            if not 0 <= number < len(probe.checks) + len(probe.provisos):
                complaint = f"the probe does not compile: {clang.tidy(stray.message)}"
                return self._ended(State.BLOCKED, Fault(Code.SPEC_NOT_WRITABLE, complaint, stray))
        trial = self._by_checks()
        # A member may be missing for some arguments of its class, but not for some of its own.
        is_member = bool(trial.places) and not self._declaration.template_parameters
        is_about_sample = State.BLOCKED <= trial.state < State.HELD
        is_about_sample |= trial.state is State.ABSENT and is_member
        if is_about_sample and (error := self._ruled_out()):
            fault = Fault(Code.NO_SAMPLE, "the spec rules it out", error)
            return replace(trial, state=State.UNSUITED, faults=(fault,), is_usable=False)
        return trial

    def _by_checks(self) -> Trial:
        for number, check in enumerate(self._probe.checks):
            ended = None
            if error := self._errors.get(number):
                ended = self._after_error(check, error)
            elif check.arguments is not None:
                ended = self._after_call(check)
            elif check.role is Role.USE:
                self._is_usable = True
            if ended:
                return ended
        if obstacle := self._probe.obstacle:
            return self._ended(State.BLOCKED, Fault(Code.SPEC_NOT_WRITABLE, obstacle))
        self._is_usable = True
        return self._ended(State.HELD)

    def _ended(self, state: State, fault: Fault | None = None, missing: str = "") -> Trial:
        """Faults that were found on the way outrank what stopped the probe."""
        faults: tuple[Fault, ...] = (fault,) if fault else ()
        if self._faults:
            state, faults, missing = State.FLAWED, tuple(self._faults), ""
        aliases, error = self._aliases, faults[0].error if faults else None
        own = tuple(filter(None, [aliases.place or aliases.owner_place]))
        noted = clang.header_places(error) if error and state >= State.REFUSED else ()
        is_refused_call = state is State.REFUSED and self._declaration.kind in FUNCTIONS
        is_pack = all(each.pack for each in self._declaration.parameters)
        return Trial(
            self._probe,
            self._compilation,
            state,
            faults,
            missing,
            places=(noted or own) if is_refused_call else (own or noted),
            members=aliases.members,
            unsure=self._unsure(),
            is_usable=self._is_usable and state is not State.REFUSED,
            is_loose=self._is_loose,
            takes_anything=bool(self._callee and self._callee.takes_anything) and not is_pack,
            is_bare_template=bool(self._callee and self._callee.is_bare_template),
        )

    def _after_call(self, check: Check) -> Trial | None:
        declaration, callee = self._declaration, self._callee
        if check.name not in self._aliases.callees:
            return self._ended(State.STOPPED, Fault(Code.COMPILER_LIMIT, "libclang lost the call"))
        if declaration.kind is Kind.DEDUCTION_GUIDE:  # the callee is some constructor
            self._is_usable = True
            return None
        if callee and callee.is_special and declaration.template_parameters:
            fault = Fault(Code.NO_SAMPLE, "it reaches another constructor")
            return self._ended(State.UNSUITED, fault)
        found = self._overloads.match(declaration, self._aliases, check)
        self._is_loose |= found.is_loose
        if check.role is Role.USE:
            if found.fault and found.fault.code is Code.WRONG_PARAMETER:
                return self._ended(State.REFUSED, found.fault)
            needs_friend = self._probe.is_unqualified and declaration.kind is Kind.FUNCTION
            if needs_friend and not (callee and callee.is_hidden_friend):
                return self._ended(State.REFUSED, Fault(Code.WRONG_NAMESPACE, "is no friend"))
            self._is_usable = True
        if found.fault:
            self._add(found.fault)
        if check.role is Role.USE and callee:
            self._faults += specifier_faults(declaration, self._aliases, callee)
            if callee.is_defined_once and not self._compilation.device:
                complaint = "is defined in a header and not inline, so two source files do not link"
                self._add(Fault(Code.NOT_INLINE, complaint))
        return None

    def _after_error(self, check: Check, error: Diagnostic) -> Trial | None:
        """None if the later checks can still be read."""
        missing = clang.missing_name(error)
        words = clang.tidy(error.message)
        if check.fault is Code.MISSING or (missing and self._is_own_name(check, missing)):
            fault = Fault(Code.MISSING, "is not declared", error)
            return self._ended(State.ABSENT, fault, missing or self._declaration.name)
        if check.role in {Role.CONTEXT, Role.LOOKUP}:
            return None
        self._is_usable &= check.role is not Role.USE
        is_detail = check.role in {Role.DETAIL, Role.TENTATIVE}
        if self._compilation.device and self._is_about_shim(check, error):
            fault = Fault(Code.COMPILER_LIMIT, f"it needs a device compiler: {words}", error)
            return None if is_detail else self._ended(State.STOPPED, fault)
        if check.role in {Role.SAMPLE, Role.OWNER}:
            part = "its class" if check.role is Role.OWNER else "the sample"
            fault = Fault(Code.NO_SAMPLE, f"{part} does not compile: {words}", error)
            return self._ended(State.UNSUITED, fault, missing)
        if self._is_refused_by_its_types(error):
            fault = Fault(Code.NO_SAMPLE, f"a type in it refuses the sample: {words}", error)
            self._faults.clear()
            self._is_usable = False
            return self._ended(State.UNSUITED, fault)
        names_arguments = check.role is Role.USE and self._declaration.specialization is not None
        if check.role is Role.SPEC or (names_arguments and missing):
            part = check.complaint if check.role is Role.SPEC else "an argument"
            complaint = f"{part}, as the spec writes it, does not compile: {words}"
            fault = Fault(Code.SPEC_DOES_NOT_COMPILE, complaint, error)
            return self._ended(State.BLOCKED, fault, missing)
        fault = Fault(Code(check.fault), check.complaint + self._difference(check), error)
        if not is_detail:
            return self._ended(State.REFUSED, fault)
        if self._shows_fault(check, error):
            self._add(fault)
        return None

    def _add(self, fault: Fault) -> None:
        if all(each.code is not fault.code for each in self._faults):
            self._faults.append(fault)

    def _shows_fault(self, check: Check, error: Diagnostic) -> bool:
        callee = self._callee
        if check.role is Role.TENTATIVE and (
            error.file[:1] == "/" or not clang.is_assertion(error)
        ):
            return False
        if callee and check.fault is Code.NOT_NOEXCEPT:
            return not callee.is_noexcept  # else a conversion or the result's destructor throws
        if callee and check.fault in {Code.NOT_EXPLICIT, Code.NOT_IMPLICIT}:
            return callee.is_explicit == (check.fault is Code.NOT_IMPLICIT)  # else another does
        return True

    def _is_refused_by_its_types(self, error: Diagnostic) -> bool:
        """Whether a class that the signature names asserts against the sample."""
        declaration = self._declaration
        if declaration.kind not in FUNCTIONS or not declaration.template_parameters:
            return False
        classes = clang.instantiated_classes(error) if clang.is_assertion(error) else set()
        return not classes.isdisjoint(identifiers(declaration.signature))

    def _is_about_shim(self, check: Check, error: Diagnostic) -> bool:
        return clang.is_about_shim(error) or "syclspec_shim" in self._difference(check)

    def _is_own_name(self, check: Check, missing: str) -> bool:
        is_own = missing in self._declaration.qualified_name.split("::")
        if check.role is Role.USE and check.fault is not Code.NOT_QUERYABLE:
            # A conversion template that refuses its arguments is reported as missing too.
            is_conversion = missing.startswith("operator ")
            return not self._declaration.template_parameters if is_conversion else is_own
        return is_own and check.role in {Role.LOOKUP, Role.OWNER}

    def _ruled_out(self) -> Diagnostic | None:
        """The error that shows the sample to be one which the spec does not allow."""
        checks = self._probe.checks
        for number, error in self._errors.items():
            if number < len(checks):
                if checks[number].role is Role.SPEC and clang.is_disabled(error):
                    return error
            elif clang.is_assertion(error) and not error.file.startswith("/"):
                return error
        return None

    def _unsure(self) -> frozenset[str]:
        numbered = enumerate(self._probe.provisos, len(self._probe.checks))
        # An assertion is reported once, so the spec's code may have tripped it in silence.
        is_asserted = any(
            clang.is_assertion(e) and e.file[:1] == "/" for e in self._errors.values()
        )
        open_ = (
            each
            for at, each in numbered
            if not each.is_exact or at in self._errors or (each.is_body and is_asserted)
        )
        return frozenset(name for each in open_ for name in each.parameters)

    def _difference(self, check: Check) -> str:
        """What was found in place of the specified type or value."""
        aliases = self._aliases
        if check.fault is Code.WRONG_VALUE:
            value = aliases.numbers.get("itself", aliases.numbers.get("constant"))
            return "" if value is None else f", but {value}"
        actual = aliases.types.get("call", aliases.types.get("Itself"))
        wanted = aliases.types.get("Specified")
        if check.fault is not Code.WRONG_TYPE or not (actual and wanted):
            return ""
        found = aliases.enum_base if self._declaration.kind is Kind.ENUM else actual.spelling
        return clang.tidy(f": `{found}`, not `{wanted.spelling}`")
