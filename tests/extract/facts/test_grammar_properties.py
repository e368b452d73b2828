"""Made-up sentences keep their meaning, and no jumble of words breaks the grammar."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from syclspec.checks.derived.conditions import satisfies
from syclspec.extract.facts.sentences import split_sentences
from syclspec.extract.facts.statements import Grammar
from syclspec.extract.facts.vocabulary import Glossary, Vocabulary
from syclspec.extract.passages import Part
from syclspec.model import TemplateParameter
from syclspec.model.fact_text import describe_condition

PARAMETERS = (
    TemplateParameter(name="T"),
    TemplateParameter(name="U"),
    TemplateParameter(name="N", type="int"),
)
TYPES = {
    "an integral type": {"int", "unsigned"},
    "a pointer": {"int*"},
    "`float`": {"float"},
    "`int` or `float`": {"int", "float"},
    "an arithmetic type other than `int`": {"unsigned", "float"},
    "not a floating-point type": {"int", "unsigned", "int*"},
    "neither `int` nor `float`": {"unsigned", "int*"},
}
NUMBERS = {"1": {"1"}, "at least 2": {"2", "3"}, "1 or 3": {"1", "3"}, "not 2": {"1", "3"}}
ARGUMENTS = [
    dict(zip("TUN", each, strict=True))
    for each in product(*[("int", "unsigned", "float", "int*")] * 2, "123")
]
statements = st.sampled_from(
    [
        (f"`{name}` {verb} {words}", name, allowed)
        for name, phrases in (("T", TYPES), ("U", TYPES), ("N", NUMBERS))
        for verb in ("is", "must be")
        for words, allowed in phrases.items()
    ]
)
WORDS = (
    "`T` `U` `N` `int` `vec` is are not and or , if then unless one of the a other than either"
    " both its must be integral pointer to with element type 1 ( ) ` < > && : . ; \\ é"
)


def conditions(text):
    grammar = Grammar(Vocabulary(PARAMETERS, (), (), "", Glossary(())))
    return [grammar.sentence(each) for each in split_sentences([Part("paragraph", text, ())])]


@settings(max_examples=200)
@given(st.lists(statements, min_size=1, max_size=3), st.sampled_from([" and ", ", and ", ", or "]))
def test_a_sentence_is_true_of_just_the_arguments_that_it_describes(parts, joint):
    (condition,) = conditions(joint.join(words for words, _, _ in parts) + ".")
    join = any if "or" in joint else all
    assert len(parts) > 1 or not condition.unknown_words
    for arguments in ARGUMENTS:
        truth = satisfies(condition, arguments)
        assert truth is not None or condition.unknown_words
        assert truth in {None, join(arguments[name] in allowed for _, name, allowed in parts)}


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=30))
def test_any_words_give_a_condition(words):
    for condition in conditions(" ".join(words)):
        assert describe_condition(condition)
        assert satisfies(condition, ARGUMENTS[0]) in {True, False, None}
