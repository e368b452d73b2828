"""The reason codes of `validate`'s results. Baselines record those of failures."""

from enum import StrEnum


class ReasonCode(StrEnum):
    # pass
    AS_SPECIFIED = "as-specified"
    DEVICE_ONLY = "device-only"
    REMOVED = "removed"  # also of what is not implemented

    # fail
    MISSING = "missing"
    MISSING_OVERLOAD = "missing-overload"
    WRONG_NAMESPACE = "wrong-namespace"
    WRONG_KIND = "wrong-kind"
    WRONG_TEMPLATE_PARAMETERS = "wrong-template-parameters"
    NOT_CALLABLE = "not-callable"
    WRONG_PARAMETER = "wrong-parameter"
    PARAMETER_NOT_CONST = "parameter-not-const"
    OUTPUT_BY_VALUE = "output-by-value"
    REFUSES_LVALUES = "refuses-lvalues"
    REFUSES_TEMPORARY = "refuses-temporary"
    MISSING_DEFAULT = "missing-default"
    WRONG_DEFAULT = "wrong-default"
    WRONG_TYPE = "wrong-type"
    WRONG_VALUE = "wrong-value"
    WRONG_BASE = "wrong-base"
    WRONG_DESTRUCTOR = "wrong-destructor"
    WRONG_SCOPING = "wrong-scoping"
    INCOMPLETE_TYPE = "incomplete-type"
    NOT_CONST = "not-const"
    NOT_MUTABLE = "not-mutable"
    NOT_STATIC = "not-static"
    NOT_NOEXCEPT = "not-noexcept"
    NOT_CONSTEXPR = "not-constexpr"
    NOT_INLINE = "not-inline"
    NOT_VIRTUAL = "not-virtual"
    NOT_EXPLICIT = "not-explicit"
    NOT_IMPLICIT = "not-implicit"
    NOT_DELETED = "not-deleted"
    NOT_A_PROPERTY = "not-a-property"
    NOT_QUERYABLE = "not-queryable"
    BROKEN_BODY = "broken-body"
    MACRO_MISSING = "macro-missing"
    MACRO_VALUE = "macro-value"
    MACRO_NOT_REMOVED = "macro-not-removed"

    # inconclusive
    CONSEQUENCE = "consequence"
    MISSING_DEPENDENCY = "missing-dependency"
    NO_SAMPLE = "no-sample"
    ABSTRACT_CLASS = "abstract-class"
    COMPILER_LIMIT = "compiler-limit"
    BROKEN_HEADER = "broken-header"
    UNREAD_BRANCH = "unread-branch"
    SPEC_DOES_NOT_COMPILE = "spec-does-not-compile"
    SPEC_NOT_WRITABLE = "spec-not-writable"
    SPEC_CONTRADICTION = "spec-contradiction"
    SPEC_GIVES_NO_SCOPE = "spec-gives-no-scope"
    SPEC_NAME = "spec-name"

    # unsupported
    NEWER_VERSION = "newer-version"
    LATER_STANDARD = "later-standard"
    OPTIONAL = "optional"

    # not-implemented
    NOT_CLAIMED = "not-claimed"
