"""Constraints and Mandates: each sentence, and the condition that it means."""

import pytest

MIX = (
    "template <typename T, typename U, int N, access_mode Mode, typename... Rest>\n"
    "void mix(T first, U second, Rest... rest);"
)

UNDERSTOOD = """
`T` is an integral type. => T is integral
Available only when `T` is an unsigned integer type. => T is unsigned and T is integral
Only available if `T` is a floating point type. => T is floating-point
This function is available only if `T` is a pointer. => T is pointer
This overload only participates in overload resolution if `T` is an enumeration type. => T is enum
This function participates in overload resolution only if `T` is a class type. => T is class
This function shall not participate in overload resolution unless `T` is a pointer. => T is pointer
This function does not participate in overload resolution if `T` is `bool`. => T is not bool
Not available when `T` is `bool`. => T is not bool
Available if and only if `N` is even. => N is a multiple of 2
`T` must be an arithmetic type other than `bool`. => T is arithmetic and T is not bool
`T` is an integral type, excluding `bool` and `char`. => T is integral and T is not one of bool, char
`T` is an integral type (other than `bool`). => T is integral and T is not bool
`T` is an integral or floating-point type. => T is integral or T is floating-point
`T` is either `float` or `double`. => T is one of float, double
`T` is `float`, `double`, or `sycl::half`. => T is one of float, double, sycl::half
`T` is one of the types `int`, `long`. => T is one of int, long
`T` must be one of: `int`, `unsigned int` and `long`. => T is one of int, unsigned int, long
The type `T` must not be `void`. => T is not void
The `T` template parameter cannot be a reference type. => T is not reference
`T` is neither `bool` nor a pointer. => T is not bool and T is not pointer
`T` is a cv-unqualified arithmetic type. => T is not const and T is not volatile and T is arithmetic
`T` and `U` are trivially copyable. => T is trivially-copyable and U is trivially-copyable
`T` and `U` are the same type. => U is T
`T` and `U` have the same size. => sizeof(U) == sizeof(T)
`T` is the same type as `U`. => T is U
`T` is implicitly convertible to `U`. => T is convertible to U
`T` is constructible from `int`. => std::is_constructible_v<T, int>
`T` is derived from `U`. => std::is_base_of_v<U, T>
`T` is signed, and `U` and `Rest` are unsigned. => T is signed and U is unsigned and Rest is unsigned
`T` is device copyable and its size is at most 8 bytes. => T is device-copyable and sizeof(T) <= 8
The size of `T` must not exceed 16 bytes. => sizeof(T) <= 16
`T` must satisfy the MoveConstructible requirement. => T is move-constructible
`T` meets the requirements of `Cpp17CopyAssignable`. => T is copy-assignable
`T` satisfies `std::integral`. => T is integral
`T` is an unbounded array. => T is array and std::extent_v<T> == 0
`T` is a work-group or a sub-group. => T is one of sycl::group<auto>, sycl::sub_group
`T` is a SYCL group type. => T is group
`T` is a specialization of `sycl::group`. => T is sycl::group<auto>
`T` is a `vec` of `float`. => T is vec<typename, auto> and the element type of T is float
`T` is `vec` or `marray`, and its element type is `float`. => T is one of vec<typename, auto>, marray<typename, auto> and the element type of T is float
`T` and `U` are `vec`, and both have the same number of elements. => T is vec<typename, auto> and U is vec<typename, auto> and the element count of U == the element count of T
`T` is a pointer to an arithmetic type. => T is pointer and the value type of T is arithmetic
`T` is a compile-time property list. => T is property-list
`T` is an information descriptor for the `device` class. => T is a descriptor for sycl::device
`std::is_integral_v<T>` is `true`. => T is integral
`std::is_integral<T>::value` is `false`. => T is not integral
`std::is_same_v<T, int> || std::is_same_v<T, long>` evaluates to `true`. => T is one of int, long
`std::is_integral_v<T> && !std::is_same_v<T, bool>`. => T is integral and T is not bool
`sizeof(T) == sizeof(U)` is `true`, and `T` and `U` are scalar. => sizeof(T) == sizeof(U) and T is scalar and U is scalar
`N > 0 && N <= 4` is `true`. => N > 0 and N <= 4
`N` is 1, 2, or 3. => N == 1 or N == 2 or N == 3
`N` is one of 8, 16 and 32. => N == 8 or N == 16 or N == 32
`N` is greater than zero and less than or equal to 16. => N > 0 and N <= 16
`N` must be at least 2. => N >= 2
`N` is between 1 and 3, inclusive. => N >= 1 and N <= 3
`N` is in the range [1, 4). => N >= 1 and N < 4
`N` is a positive multiple of 4. => N > 0 and N is a multiple of 4
`N` is a power of two. => N > 0 and ((N) & ((N) - 1)) == 0
`N` is a power of two no greater than 32. => N > 0 and ((N) & ((N) - 1)) == 0 and N <= 32
`N` is not 0. => N != 0
`Mode` is `access_mode::read` or `access_mode::write`. => Mode == access_mode::read or Mode == access_mode::write
If `N` is 1, then `T` is integral. => N != 1 or T is integral
When `N` is 1, available only when `T` is integral. => N != 1 or T is integral
`T` is integral if `N` is 1. => N != 1 or T is integral
`T` is integral unless `N` is 1. => N == 1 or T is integral
Either `T` is integral or `N` is 1. => T is integral or N == 1
Each type in `Rest` is arithmetic. => Rest is arithmetic
`is_lane_v` is `true` for each type in `Rest`. => is_lane_v<Rest>
`Rest` does not contain a pointer. => Rest is not pointer
The parameter pack consists of 0 or more objects created by the `reduction` function. => Rest is reduction
`first(second)` must return a value of type `U`. => std::decay_t<decltype(std::declval<T&>()(std::declval<U&>()))> is U
The program is ill-formed if `T` is a pointer. => T is not pointer
If `N` is 0, the program is ill-formed. => N != 0
"""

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
"""


@pytest.mark.parametrize("row", UNDERSTOOD.strip().splitlines())
def test_a_sentence_means_its_condition(facts_of, row):
    sentence, _, condition = row.partition(" => ")
    assert facts_of(MIX, f"_Constraints:_ {sentence}") == [f"constraint {condition}"]


@pytest.mark.parametrize("sentence", NOT_UNDERSTOOD.strip().splitlines())
def test_what_is_not_plain_is_not_guessed(facts_of, sentence):
    (fact,) = facts_of(MIX, f"_Mandates:_ {sentence}")
    assert fact == f'mandate [not understood: "{sentence.removesuffix(".")}"]' or (
        fact == f'mandate [not understood: "{sentence}"]'
    )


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
