"""What a call equals, what it returns, and the bounds on a query's answer."""

import re
from collections.abc import Iterator

from syclspec.core import CORE_CLASSES, core_members
from syclspec.cpp import identifiers, is_conversion, scan, tokenize
from syclspec.extract.facts.claims import Claim
from syclspec.extract.facts.coordination import AND, members
from syclspec.extract.facts.expressions import comparison, is_expression
from syclspec.extract.facts.sentences import CODE, Sentence, code_in
from syclspec.extract.facts.statements import Grammar
from syclspec.extract.facts.value_phrases import read_value, said_of_value
from syclspec.model.declarations import Declaration, Kind
from syclspec.model.facts import (
    THIS,
    WORK_ITEM,
    Condition,
    Facet,
    FactKind,
    Predicate,
    Term,
    any_of,
    negation,
)

_EQUIVALENT = (
    r"(?:(?:this|the) (?:member )?(?:function|call|overload|operator) |it )?(?:is |has "
    r"|behaves )?(?:functionally |exactly )?"
    r"(?:equivalent to|(?:the )?same(?: effects?| behaviou?r)? as|as if by)"
)
_SUBMITTING = (
    r"(?:calling `(?:sycl::)?queue::submit` with|submitting) a command[ -]group(?: function)?"
    r"(?: object)? (?:that calls|containing|that contains|with)(?: a call to)? (.+)"
    r"|submitting an? (\S+) within a command[ -]group(?: to this `?queue`?)?"
)
_RETURNS = (
    r"(?:(?:this \w+(?: function)?|it) )?returns? |equal to "
    r"|the returned \w+ is (?:equal|equivalent) to "
)
_OF_TWO = {
    "sum": "{0} + {1}",
    **dict.fromkeys(("larger", "greater", "maximum"), "{0} < {1} ? {1} : {0}"),
    **dict.fromkeys(("smaller", "lesser", "minimum"), "{1} < {0} ? {1} : {0}"),
}
_INTEGER = re.compile(r"(?:unsigned )?(?:int|long|long long)|size_t|u?int(?:32|64)_t")
_RESULT = Term(facet=Facet.RESULT)
_SUBJECT = (
    r"(?:the (?:returned |return )?(?:value|result)(?: returned)?(?: by this \w+)?|this value)"
)


def equivalent(sentence: Sentence, grammar: Grammar, function: Declaration) -> Iterator[Claim]:
    text = grammar.text(sentence)
    if match := re.fullmatch(
        rf"(?:returns )?the (?:same )?value (?:of )?({CODE}) (?:that would be |as )?computed by.*:",
        text,
        re.I,
    ):
        if sentence.code:
            yield Claim(FactKind.EQUIVALENT, code=f"{sentence.code}\nreturn {code_in(match[1])};")
    elif match := re.fullmatch(rf"{_EQUIVALENT}:? ?(.*)", text, re.IGNORECASE):
        if re.fullmatch(r"(?:the following(?: code)?|calling)?:?", match[1]):
            code = sentence.code
        elif inline := re.fullmatch(rf"(?:calling |a call to )?({CODE})", match[1]):
            code = code_in(inline[1])
        else:
            code = _submission(match[1], function)
        if body := _body(code.strip(), function):
            yield Claim(FactKind.EQUIVALENT, code=body)
    elif body := _command(text, function, grammar) or _of_group(text, function):
        yield Claim(FactKind.EQUIVALENT, code=body)


def inherited_preconditions(code: str, grammar: Grammar) -> Iterator[Claim]:
    """`std::clamp` is undefined if its limits are the wrong way round."""
    for low, high in re.findall(r"\bstd::clamp\([^(),]+, *(\w+), *(\w+)\)", code):
        if not dict(grammar.vocabulary.parameters).keys().isdisjoint((low, high)):
            yield Claim(FactKind.PRECONDITION, comparison(Term(low), "<=", Term(high)))


def _command(text: str, function: Declaration, grammar: Grammar) -> str:
    """ "Enqueues a `fill` to the queue", of a function that is named for that command of SYCL's."""
    target = r"`?(?:sycl::)?(?:queue|handler)`?"
    pattern = rf"(?:enqueues|submits) an? ({CODE})(?: \w+)? to the {target}(?: or {target})?"
    match = re.fullmatch(pattern, text, re.IGNORECASE)
    parameters = grammar.vocabulary.parameters
    if not match or code_in(match[1]) != function.name or function.kind is not Kind.FUNCTION:
        return ""
    if not parameters or len(parameters) != len(function.parameters):
        return ""
    (on, class_), *rest = parameters
    if class_ not in {"queue", "handler"} or function.name not in core_members(f"sycl::{class_}"):
        return ""
    return _body(f"{on}.{function.name}({', '.join(name for name, _ in rest)})", function)


def _of_group(text: str, function: Declaration) -> str:
    """The body of a group's member that the words define by another member."""
    leader = re.fullmatch(
        r"the leader of (?:the|an?|this) \S+ is (?:always |guaranteed to be )?the work-item "
        r"(?:for which|whose) `(\w+\(\))` (?:returns|is) (?:`?0`?|zero)",
        text,
        re.IGNORECASE,
    )
    if leader and function.name == "leader" and not function.parameters:
        return f"return {leader[1]} == decltype({leader[1]})();"
    return _linearized(text, function)


def _linearized(text: str, function: Declaration) -> str:
    """SYCL has one way to linearize. The range of `get_group_id()` is `get_group_range()`."""
    match = re.fullmatch(
        r"(?:returns? )?(?:an?|the) lineari[sz]ed (?:version|form|value) of the `?(?:id|range)`? "
        r"(?:that is )?returned by `((\w*)(id|range))\(\)`",
        text,
        re.IGNORECASE,
    )
    if not match or function.kind is not Kind.METHOD or function.parameters:
        return ""
    if "linear" in match[1]:
        return ""
    if match[3] == "range":
        return f"return {match[1]}().size();"
    return (
        "size_t linear = 0;\nfor (int d = 0; d < dimensions; ++d)\n"
        f"  linear = linear * {match[2]}range()[d] + {match[1]}()[d];\n"
        "return linear;"
    )


def _body(code: str, function: Declaration) -> str:
    """Code that may be just an expression, as the body of the function."""
    tokens = [token for token in scan(code) if not token.is_comment]
    if not tokens or (len(tokens) == 1 and not tokens[0].text.isdecimal()):
        return ""
    end = tokens[-1].offset + tokens[-1].length
    expression = code[tokens[0].offset : end].removesuffix(";")
    if function.kind is Kind.CONSTRUCTOR:
        return ""  # such code names another constructor, and is no body
    if tokens[0].text != "return" and is_expression(expression):
        if re.fullmatch(r"[\w:]+", expression) and not expression.isdecimal():
            return ""  # a function's name, with no word on its arguments
        gives_value = function.type != "void" or is_conversion(function)
        return f"return {expression};" if gives_value else f"{expression};"
    if tokens[0].text == "return" and tokens[-1].text != ";":
        return f"{code[:end]};"
    return code if tokens[-1].text in {";", "}"} else ""


def _submission(text: str, function: Declaration) -> str:
    """The code for "submitting a command group that calls ..."."""
    match = re.fullmatch(_SUBMITTING, text)
    if not match or function.scope != "sycl::queue":
        return ""
    said = match[1] or match[2]
    if re.fullmatch(r"the corresponding (?:\w+ ){1,2}(?:in|of) the `handler` class", said):
        calls = _forwarded(function)
    else:
        single = _handler_call(said)
        calls = [single] if single else members(said, AND, _handler_call) or []
    lines = "".join(f"  cgh.{call};\n" for call in calls)
    start = "" if function.type == "void" else "return "
    return f"{start}submit([&](sycl::handler& cgh) {{\n{lines}}});" if calls else ""


def _handler_call(text: str) -> str | None:
    match = re.fullmatch(r"`(?:sycl::)?handler::([^` ]+\))`", text)
    return code_in(match[1]) if match and is_expression(code_in(match[1])) else None


def _forwarded(function: Declaration) -> list[str]:
    """A queue's shortcut passes its events to `depends_on`, and the rest to its namesake."""
    names = {each.name or "": "event" in tokenize(each.type) for each in function.parameters}
    if "" in names:
        return []
    passed = ", ".join(name for name, is_event in names.items() if not is_event)
    waits = [f"depends_on({name})" for name, is_event in names.items() if is_event]
    return [*waits, f"{function.name}({passed})"]


def returned(
    sentence: Sentence, grammar: Grammar, function: Declaration, *, labelled: bool
) -> Iterator[Claim]:
    text = grammar.text(sentence)
    if function.kind is Kind.METHOD and function.name.startswith("operator"):
        # An assignment's other operand may be of the same class, but is never what it returns.
        own = re.escape(function.scope.rpartition("::")[2])
        text = re.sub(
            rf"(?<=reference to )(?:the|this) `{own}`(?: object| instance)?$", "`*this`", text
        )
    lead = re.match(_RETURNS, text, re.IGNORECASE)
    if not (lead or labelled):
        return
    text = re.sub(r", which is (?:either|one of) .+", "", text[lead.end() if lead else 0 :])
    text = re.sub(
        rf"^(?:the|an?) (?:(?!if |when )[\w -])+, (?:equivalent to|that is,?) (?={CODE}$)", "", text
    )
    text = re.sub(r"^(`?true`?) if and only if (.+)", r"\1 if \2, otherwise `false`", text)
    if code := _value(text, grammar) or (not text and sentence.code.strip().removesuffix(";")):
        if is_expression(code):
            yield Claim(FactKind.RETURNS, code=code)
    elif match := re.fullmatch(
        r"(.+?) if (.+?)[,;.]? (?:and |or )?(?:[Oo]therwise,? (?:it )?(?:returns )?(.+)|(\S+) "
        r"otherwise)",
        text,
    ):
        first, second = _value(match[1], grammar), _value(match[3] or match[4], grammar)
        if first and second and (condition := grammar.premise(match[2])):
            yield Claim(FactKind.RETURNS, condition, first)
            yield Claim(FactKind.RETURNS, negation(condition), second)


def _value(text: str, grammar: Grammar) -> str:
    if re.fullmatch(
        r"a reference to (?:this (?:object|instance(?: of \S+)?)|`\*this`)", text, re.I
    ):
        return THIS
    if match := re.fullmatch(
        r"an? `(?:sycl::)?(nd_item|group|sub_group)`(?: instance| object)? (?:representing|that "
        r"represents) the (?:(?:work|sub)-group (?:to which|of|that contains) the )?"
        r"(?:current|calling) work-item(?: belongs| in an? \S*nd.range`?)?",
        text,
        re.IGNORECASE,
    ):
        return WORK_ITEM + f".get_{match[1]}()" * (match[1] != "nd_item")
    if match := re.fullmatch(rf"the ({'|'.join(_OF_TWO)}) of (\S+) and (\S+)", text, re.I):
        operands = [code_in(each) for each in match.groups()[1:]]
        classes = dict(grammar.vocabulary.parameters)
        # For a vector, or a NaN, the words could mean something else.
        if all(_INTEGER.fullmatch(classes.get(each, "")) for each in operands):
            return _OF_TWO[match[1].lower()].format(*operands)
    text = re.sub(
        r"^(?:the (?:same )?(?:value|result) (?:of |as )?(?:calling )?)", "", text, flags=re.I
    )
    value = read_value(text, grammar.vocabulary)
    if not value:
        return ""
    # A lone name that is no parameter is more often a type: "Returns: `event`".
    is_type = value.code.isidentifier() and identifiers(value.code)
    return "" if is_type and value.code not in grammar.vocabulary.values else value.code


def bounded(sentence: Sentence, grammar: Grammar, *, labelled: bool) -> Iterator[Claim]:
    text, _, premise = grammar.text(sentence).partition(" if ")
    # Outside a Returns clause, "the value" could be a number that is passed in.
    takes_value = any(kind not in CORE_CLASSES for _, kind in grammar.vocabulary.parameters)
    if takes_value and not labelled and not re.search(r"\b(?:return|result)", text, re.IGNORECASE):
        return
    if labelled:
        text = re.sub(r"^An? (?:value|number|integer)(?: that is)? ", "The value is ", text)
    if not (bound := _bound(re.sub(r" (?:in|for) (?:each|every) dimension$", "", text), grammar)):
        return
    if not premise:
        yield Claim(FactKind.BOUND, bound)
    elif condition := grammar.premise(premise):
        yield Claim(FactKind.BOUND, any_of([negation(condition), bound]))


def _bound(text: str, grammar: Grammar) -> Condition | None:
    extreme = r"the (min|max)imum (?:\w+ )?(?:value|number) is (.+)"
    if match := re.fullmatch(extreme, text, re.IGNORECASE):
        value = read_value(match[2], grammar.vocabulary)
        operator = ">=" if match[1].lower() == "min" else "<="
        return comparison(_RESULT, operator, value) if value else None
    if match := re.fullmatch(r"[^,]+, which is always (?:equal to )?`?(\w+)`?", text):
        is_constant = match[1].isdecimal() or match[1] in grammar.vocabulary.template_names
        if is_constant and match[1] not in grammar.vocabulary.types:
            return comparison(_RESULT, "==", Term(match[1]))
    match = re.search(
        rf"(?:^|, and ){_SUBJECT} (?:is|must be|will be|shall be)(?: always| guaranteed to be)? "
        r"(.+?)(?: (?:telling|giving|indicating|that (?:tells|gives|indicates)) .+)?$"
        r"|(?:^(?:returns )?[^,]+, )(?:which is |and is )?(?:always )?((?:at least|at most"
        r"|a multiple of) .+)",
        text,
        re.IGNORECASE,
    )
    found = match and said_of_value(_RESULT, match[1] or match[2], grammar.vocabulary)
    kinds = {leaf.predicate for leaf in found.leaves()} if found else {None}
    return found if kinds <= {Predicate.COMPARISON, Predicate.MULTIPLE_OF} else None
