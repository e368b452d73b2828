import pytest

import syclspec
from support import source_block, write_spec

FUNCTION = "template <class T, int N> T f(T x);"
INTEGRAL = "`T` is an integral type."


def breaks(tmp_path, old, new, code=FUNCTION, new_code=None):
    def spec(side, clause, code):
        block = source_block(f"namespace sycl::ext::acme {{\n{code}\n}}")
        return write_spec(tmp_path / side, block + (clause and f"\n_Constraints:_ {clause}"))

    report = syclspec.diff_specs(spec("old", old, code), spec("new", new, new_code or code))
    return [change.message.partition(": ")[2] for change in report.changes if change.breaking]


TIGHTER = [
    ("`T` is an arithmetic type.", INTEGRAL, "T = float"),
    ("`T` is one of `int`, `float` or `double`.", "`T` is `int` or `float`.", "T = double"),
    (INTEGRAL, "`T` is an integral type other than `bool`.", "T = bool"),
    (INTEGRAL, "`T` is an integral type and `N` is greater than zero.", "N = 0"),
    ("`N <= 3`.", "`N <= 2`.", "N = 3"),
    ("`N` is a multiple of 2.", "`N` is a multiple of 4.", "N = 2"),
    ("`sizeof(T) <= 8`.", "`sizeof(T) <= 4`.", "sizeof(T) = 8"),
    ("`is_group_v<T>` is `true`.", "`T` is `sub_group`.", "T = sycl::group<1>"),
    ("`T` is device copyable.", "`T` is an arithmetic type.", "T = a user's type (plain)"),
    ("", INTEGRAL, "T = float"),
    (INTEGRAL, f"{INTEGRAL} `N` suits it.", 'a use in which "`N` suits it" is false'),
    ("`T` is an arithmetic type. `N` suits it.", f"{INTEGRAL} `N` suits it.", "T = float"),
    (
        "`is_good_v<T>` is `true` or `is_fine_v<T>` is `true`.",
        "`is_good_v<T>` is `true`.",
        'a use in which "is_good_v<T>" is false',
    ),
]


@pytest.mark.parametrize(("loose", "tight", "refused"), TIGHTER)
def test_tighter_constraints_break_and_looser_ones_do_not(tmp_path, loose, tight, refused):
    assert breaks(tmp_path / "a", loose, tight) == [f"it no longer accepts {refused}."]
    assert breaks(tmp_path / "b", tight, loose) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (INTEGRAL, "`std::is_integral_v<T>` is `true`."),
        ("`N` suits the hardware.", "`N` fits the hardware."),
        (INTEGRAL, "`T` counts things."),
        ("`N` is 2 or 4.", "`N` is a power of two."),
    ],
)
def test_other_words_are_no_break_without_a_refused_argument(tmp_path, old, new):
    assert breaks(tmp_path, old, new) == []


def test_a_clause_may_take_the_place_of_enable_if(tmp_path):
    tested = "template <class T, int N> std::enable_if_t<std::is_integral_v<T>, T> f(T x);"
    assert breaks(tmp_path, "", INTEGRAL, tested, FUNCTION) == []


def test_template_parameters_are_compared_by_position(tmp_path):
    renamed = "template <class U, int M> U f(U x);"
    assert breaks(tmp_path / "a", INTEGRAL, "`U` is an integral type.", new_code=renamed) == []
    found = breaks(tmp_path / "b", "`N > 0`.", "`M > 1`.", new_code=renamed)
    assert found == ["it no longer accepts M = 1."]
