"""Constraints and Mandates: each sentence, and the condition that it means."""

from pathlib import Path

import pytest

MIX = (
    "template <typename T, typename U, int N, access_mode Mode, typename... Rest>\n"
    "void mix(T first, U second, Rest... rest);"
)

UNDERSTOOD = Path(__file__).with_name("conditions.txt").read_text()

# Each is ambiguous, or says more than the grammar knows. A guess would raise false alarms.
NOT_UNDERSTOOD = """
`T` is a type that the device likes.
`T` is `int` and `float`.
`T` is integral and `N` is 1 or `U` is a pointer.
`T` is not signed and integral.
`T` is an integral type of at most 32 bits, or is blessed.
`T` is integral, except on Tuesdays.
`T` is usually integral.
`T` may be integral.
`T` is integral unless the device objects.
`N` is between 1 and 3.
`first` is greater than 0.
`Unknown` is integral.
`T` is a non-const integral or floating-point type.
`T` is a trivially copyable scalar or class type.
`T` is an unsigned char or short type.
`T` is a pointer to `const char`.
`T` is a pointer to `int` or an integral type.
`T` is an integral type other than `bool` or a floating-point type.
`T` or `U` must not be a pointer.
At least one of `Rest` is a pointer.
`N` is a multiple of 8 or 12.
`N` is at most `2^8`.
"""


@pytest.mark.parametrize("row", UNDERSTOOD.strip().splitlines())
def test_a_sentence_means_its_condition(facts_of, row):
    sentence, _, condition = row.partition(" => ")
    assert facts_of(MIX, f"_Constraints:_ {sentence}") == [f"constraint {condition}"]


@pytest.mark.parametrize("sentence", NOT_UNDERSTOOD.strip().splitlines())
def test_what_is_not_plain_is_not_guessed(facts_of, sentence):
    (fact,) = facts_of(MIX, f"_Mandates:_ {sentence}")
    assert fact.replace('."]', '"]') == f'mandate [not understood: "{sentence[:-1]}"]'


def test_the_understood_half_of_a_sentence_is_kept(facts_of):
    assert facts_of(MIX, "_Constraints:_ `T` is integral and `U` is blessed.") == [
        'constraint T is integral and [not understood: "`U` is blessed"]'
    ]


def test_lists_nest(facts_of):
    words = (
        "_Constraints:_ Available only if all of the following are true:\n\n"
        "* `N` is positive; and\n* One of the following holds:\n"
        "** `T` is `int`; or\n** `U` is a pointer.\n"
    )
    assert facts_of(MIX, words) == ["constraint N > 0 and (T is int or U is pointer)"]


def test_a_list_of_types(facts_of):
    words = "_Constraints:_ `T` is one of the following types:\n\n* `int`\n* `float`\n"
    assert facts_of(MIX, words) == ["constraint T is one of int, float"]


def test_a_long_list_of_types(facts_of):
    types = ", ".join(f"`marray<int, {count}>`" for count in range(1, 41))
    (fact,) = facts_of(MIX, f"_Constraints:_ `T` is one of {types}.")
    assert fact == f"constraint T is one of {types.replace('`', '')}"


def test_a_comment_and_a_requires_clause_are_constraints(facts_of):
    code = (
        "// Available only when N == 2\ntemplate <int N> void pair();\n"
        "template <typename T> requires std::integral<T> void count(T);"
    )
    assert facts_of(code, "") == ["constraint N == 2", "constraint T is integral"]


def test_a_description_limits_without_constraining(facts_of):
    assert facts_of(MIX, "Mixes lanes. `T` must be an integral type.")[-1] == "limit T is integral"
