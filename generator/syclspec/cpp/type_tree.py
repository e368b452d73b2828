"""The parser of types and declarators, and the tree that it gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from syclspec.cpp.entities import UnreadableError
from syclspec.cpp.tokens import is_word, match_brackets, respell, spell, split_at_commas, tokenize
from syclspec.cpp.types import KEYWORDS, plain_integers

MAX_DEPTH = 64
_FUNDAMENTAL = frozenset(
    {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"}
    | {"__int128"}
)
_TYPE_KEYS = frozenset({"typename", "struct", "class", "union", "enum"})
_RESERVED = KEYWORDS | {"using", "typedef", "operator", "new", "delete", "default", "namespace"}
_RESERVED |= {"this", "return", "requires", "throw"}
_FUNCTION_QUALIFIERS = frozenset({"const", "volatile", "&", "&&", "noexcept"})


class Form(StrEnum):
    NAME = "name"
    POINTER = "*"
    LVALUE = "&"
    RVALUE = "&&"
    ARRAY = "array"
    FUNCTION = "function"
    PACK = "..."
    VALUE = "value"  # a template argument that is plainly no type: `4`, `N + 1`


@dataclass(frozen=True, slots=True)
class TypeNode:
    """`const std::vector<T>&` is an LVALUE whose `inner` is a const NAME with one argument."""

    form: Form
    # "std::vector", "unsigned long", "decltype(x)"; a value's text; an array's size; the class of
    # a pointer to a member; a function's qualifiers.
    name: str = ""
    arguments: tuple["TypeNode", ...] | None = None  # a template's, or a function's parameters
    # What is pointed or referred to, an element, a result, a pattern; `a<b>` in `a<b>::name`.
    inner: "TypeNode | None" = None
    const: bool = False
    volatile: bool = False

    @property
    def referred(self) -> "TypeNode":
        """The type without its reference."""
        return self.inner if self.inner and self.form in {Form.LVALUE, Form.RVALUE} else self

    def walk(self) -> Iterator["TypeNode"]:
        yield self
        for each in (self.inner, *(self.arguments or ())):
            yield from each.walk() if each else ()

    def __str__(self) -> str:
        return respell(self._around(""))

    def _around(self, declarator: str) -> str:
        cv = "const " * self.const + "volatile " * self.volatile
        listed = ", ".join(map(str, self.arguments or ()))
        if self.form is Form.NAME or self.inner is None:
            outer = f"{self.inner}::" if self.inner else ""
            arguments = "" if self.arguments is None else f"<{listed}>"
            return f"{cv}{outer}{self.name}{arguments} {declarator}"
        if self.form is Form.ARRAY:
            return self.inner._around(f"{declarator}[{self.name}]")
        if self.form is Form.FUNCTION:
            return self.inner._around(f"{declarator}({listed}) {self.name}")
        if self.form is Form.PACK:
            return f"{self.inner}..."
        declarator = f"{self.name and self.name + '::'}{self.form} {cv}{declarator}"
        binds_tighter = self.inner.form in {Form.ARRAY, Form.FUNCTION}
        return self.inner._around(f"({declarator})" if binds_tighter else declarator)


@lru_cache(maxsize=4096)
def parse_type(text: str) -> TypeNode | None:
    """None unless the text is a type. `typename` is dropped, and `unsigned` is `unsigned int`."""
    try:
        return DeclaratorParser(tokenize(text)).whole_type()
    except UnreadableError:
        return None


class DeclaratorParser:
    """Reads types and the names declared with them from `tokens`, starting at `index`.

    A `verbatim` parser takes a whole name with its template arguments as the author spelt it.
    """

    def __init__(self, tokens: Sequence[str], *, verbatim: bool = False, depth: int = 0) -> None:
        self.tokens = tokens
        self.closers = match_brackets(tokens)
        self.index = 0
        self.name: Sequence[str] = ()  # that of the last declarator, with its qualifier
        self.pack = False
        self._verbatim = verbatim
        self._depth = depth

    def peek(self, ahead: int = 0) -> str:
        index = self.index + ahead
        return self.tokens[index] if index < len(self.tokens) else ""

    def take(self, token: str) -> bool:
        found = self.peek() == token
        self.index += found
        return found

    def bracketed(self) -> Sequence[str]:
        """Takes a pair of brackets, and gives what is between them."""
        if self.index not in self.closers:
            raise UnreadableError(f"`{self.peek()}` is not closed")
        start, self.index = self.index + 1, self.closers[self.index] + 1
        return self.tokens[start : self.index - 1]

    def unexpected(self) -> UnreadableError:
        token = self.peek()
        return UnreadableError(f"`{token}` is unexpected" if token else "it is not a declaration")

    def expect_end(self) -> None:
        if self.peek():
            raise self.unexpected()

    def whole_type(self, *, may_be_named: bool = False) -> TypeNode:
        node = self.declarator(self.base_type())
        self.expect_end()
        if self.name and not may_be_named:
            raise UnreadableError(f"`{self.name[0]}` is unexpected")
        return TypeNode(Form.PACK, inner=node) if self.pack else node

    def base_type(self) -> TypeNode:
        """What precedes any `*`, `&` or declared name."""
        qualifiers = self._cv()
        words = []
        while self.peek() in _FUNDAMENTAL:
            words.append(self.peek())
            self.index += 1
            qualifiers |= self._cv()
        if words:
            node = TypeNode(Form.NAME, " ".join(words if self._verbatim else plain_integers(words)))
        elif self.take("auto"):
            node = TypeNode(Form.NAME, "auto")
        else:
            node = self._named_type()
            if self.take("auto"):
                node = TypeNode(Form.NAME, f"{node} auto")
        qualifiers |= self._cv()
        if not qualifiers:
            return node
        return replace(node, const="const" in qualifiers, volatile="volatile" in qualifiers)

    def _cv(self) -> set[str]:
        start = self.index
        while self.peek() in {"const", "volatile"}:
            self.index += 1
        return set(self.tokens[start : self.index])

    def _named_type(self) -> TypeNode:
        start = self.index
        self.index += self.peek() in _TYPE_KEYS
        self.take("::")
        parts = self.qualified_name()
        if self._verbatim:
            return TypeNode(Form.NAME, spell(self.tokens[start : self.index]))
        node = TypeNode(Form.NAME)
        for name, arguments in parts:
            self._descend()
            if node.arguments is not None:
                node = TypeNode(Form.NAME, inner=node)
            parsed = None if arguments is None else tuple(map(self._argument, arguments))
            node = replace(node, name=f"{node.name}::{name}".removeprefix("::"), arguments=parsed)
        return node

    def qualified_name(self) -> list[tuple[str, list[Sequence[str]] | None]]:
        """Each part of `a<b, c>::d`, with its template arguments."""
        parts: list[tuple[str, list[Sequence[str]] | None]] = []
        while True:
            name = self.peek()
            if name == "decltype" and self.peek(1) == "(":
                self.index += 1
                name = f"decltype({spell(self.bracketed())})"
            elif is_name(name):
                self.index += 1
            else:
                raise self.unexpected()
            parts.append((name, self.template_arguments()))
            if self.peek() != "::" or not (is_name(self.peek(1)) or self.peek(1) == "template"):
                return parts
            self.index += 1
            self.take("template")

    def template_arguments(self) -> list[Sequence[str]] | None:
        if self.peek() != "<":
            return None
        inside = self.bracketed()
        return [inside[part] for part in split_at_commas(inside)]

    def _nested(self, tokens: Sequence[str]) -> "DeclaratorParser":
        return DeclaratorParser(tokens, verbatim=self._verbatim, depth=self._depth + 1)

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise UnreadableError("its type is too complex")

    def _argument(self, tokens: Sequence[str]) -> TypeNode:
        try:
            return self._nested(tokens).whole_type()
        except UnreadableError:
            return TypeNode(Form.VALUE, spell(tokens))

    def pointers(self, node: TypeNode) -> TypeNode:
        """The type with the `*` and `&` that come next."""
        while True:
            owner = self._member_pointer_owner()
            if self.peek() not in {"*", "&", "&&"}:
                return node
            self._descend()
            form = Form(self.peek())
            self.index += 1
            cv = self._cv() if form is Form.POINTER else set()
            node = TypeNode(form, owner, None, node, "const" in cv, "volatile" in cv)

    def _member_pointer_owner(self) -> str:
        start = self.index
        if is_name(self.peek()) and self.peek(1) in {"::", "<"}:
            self.qualified_name()
            if self.take("::") and self.peek() == "*":
                return spell(self.tokens[start : self.index - 1])
        self.index = start
        return ""

    def declarator(self, base: TypeNode) -> TypeNode:
        """The whole type of what is declared next. Its name, if it has one, is left in `name`."""
        depth = self._depth
        self._descend()
        node = self.pointers(base)
        self.name, self.pack = (), self.take("...")
        if self.opens_declarator():
            inner = self._nested(self.bracketed())
            node = inner.declarator(self._suffixes(node))
            inner.expect_end()
            self.name, self.pack = inner.name, inner.pack
        else:
            if is_name(self.peek()):
                start = self.index
                self.qualified_name()
                self.name = self.tokens[start : self.index]
            node = self._suffixes(node)
        self._depth = depth
        return node

    def opens_declarator(self) -> bool:
        """Whether the next `(` is that of `(*name)`, as opposed to a list of parameters."""
        if self.peek() != "(":
            return False
        self.index += 1
        start = self.index
        found = self.peek() in {"*", "&", "&&"} or bool(self._member_pointer_owner())
        self.index = start - 1
        return found

    def _suffixes(self, node: TypeNode) -> TypeNode:
        if self.peek() == "[":
            self._descend()
            size = spell(self.bracketed())
            return TypeNode(Form.ARRAY, size, inner=self._suffixes(node))
        if self.peek() != "(":
            return node
        inside = self.bracketed()
        parameters = tuple(
            TypeNode(Form.NAME, "...")
            if list(inside[part]) == ["..."]
            else self._nested(inside[part]).whole_type(may_be_named=True)
            for part in split_at_commas(() if list(inside) == ["void"] else inside)
        )
        start = self.index
        while self.peek() in _FUNCTION_QUALIFIERS:
            self.index += 1
        qualifiers = " ".join(self.tokens[start : self.index])
        if node.name == "auto" and self.take("->"):
            self._descend()
            node = self.pointers(self.base_type())
        return TypeNode(Form.FUNCTION, qualifiers, parameters, node)


def is_name(token: str) -> bool:
    return is_word(token) and token not in _RESERVED
