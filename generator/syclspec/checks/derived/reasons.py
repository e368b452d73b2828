"""The reason codes of derived results. Baselines record those of failures."""

from enum import StrEnum


class DerivedReason(StrEnum):
    # pass
    AS_STATED = "as-stated"
    PARTLY_CHECKED = "partly-checked"

    # fail
    CONSTRAINT_NOT_ENFORCED = "constraint-not-enforced"
    CONSTRAINT_HARD_ERROR = "constraint-hard-error"
    CONSTRAINT_TOO_STRICT = "constraint-too-strict"
    MANDATE_NOT_DIAGNOSED = "mandate-not-diagnosed"
    MANDATE_TOO_STRICT = "mandate-too-strict"
    NOT_COPYABLE = "not-copyable"
    NOT_MOVABLE = "not-movable"
    NOT_COMPARABLE = "not-comparable"
    NOT_HASHABLE = "not-hashable"
    CONSTRUCTIBLE = "constructible"
    WRONG_TRAIT = "wrong-trait"
    WRONG_LAYOUT = "wrong-layout"
    OPERAND_NOT_CONVERTED = "operand-not-converted"
    NOT_CONSTANT = "not-constant"
    NOT_DEPRECATED = "not-deprecated"
    DEPRECATED_IN_WORDS = "deprecated-in-words"
    TRAIT_NOT_FOLLOWED = "trait-not-followed"
    NOT_PROPERTY_OF = "not-property-of"
    HEADER_MISSING = "header-missing"
    HEADER_NOT_SELF_CONTAINED = "header-not-self-contained"

    # inconclusive
    BUILT_IN = "built-in"

    # untested
    NOT_UNDERSTOOD = "not-understood"
    NO_COUNTEREXAMPLE = "no-counterexample"
    NO_CHECK = "no-check"
