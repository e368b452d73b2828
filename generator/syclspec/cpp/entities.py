"""What was found in one piece of C++, before anybody knows its scope for certain."""

from dataclasses import dataclass, field

from syclspec.cpp.tokens import Token
from syclspec.model.declarations import Declaration


@dataclass(frozen=True, slots=True, kw_only=True)
class Comment:
    """One comment. Places are a line and a column, both indices into the code."""

    text: str  # without its marks and its callout, on one line
    start: tuple[int, int]
    end: tuple[int, int]  # just after it


@dataclass(kw_only=True, eq=False)
class Entity:
    """A declaration with no scope, file or id yet. Its `line` is an index into the code's lines.

    Outside a class nothing tells a method from a function, so both have the kind `FUNCTION`,
    all data has the kind `VARIABLE`, and whatever has no return type is a `CONSTRUCTOR`.
    """

    declaration: Declaration
    namespace: tuple[str, ...] = ()  # those that enclose it in the code
    qualifier: tuple[str, ...] = ()  # ("handler",) in `void handler::wait()`
    class_arguments: tuple[str, ...] = ()  # ("T",) in `void box<T>::clear()`
    members: list["Entity"] = field(default_factory=list)
    callouts: tuple[str, ...] = ()  # ("1",) for a trailing `(1)`
    comments: tuple[Comment, ...] = ()  # directly above it, within it and beside it
    start: tuple[int, int] = (0, 0)  # the line and column of its first token
    end: tuple[int, int] = (0, 0)  # just after its last
    name_start: tuple[int, int] = (0, 0)
    comment: str = ""  # the text of all its comments
    comment_line: int = 0
    has_statements: bool = False  # in a function's body
    is_partial: bool = False  # a parameter could not be read, and is left unspecified
    hidden: bool = False  # private, or for exposition only

    def walk(self) -> list["Entity"]:
        return [self, *(inner for member in self.members for inner in member.walk())]


@dataclass(frozen=True, slots=True, kw_only=True)
class CodeFault:
    at: Token
    start: tuple[int, int]  # the line and column at which the faulty text begins
    end: tuple[int, int]  # just after that text
    lost: bool  # a declaration, or a part of one, is not among the entities
    message: str
    remedy: str
    subject: str
    certain: bool  # it is invalid C++, as opposed to something that we do not understand


@dataclass(kw_only=True)
class Synopsis:
    entities: list[Entity] = field(default_factory=list)
    faults: list[CodeFault] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)  # all, at a declaration or not
    # Statements that no declaration in a header would be: calls, loops, `using namespace`.
    statements: list[Token] = field(default_factory=list)
    namespaces: set[str] = field(default_factory=set)  # the outermost ones that it opens


class TooDeepError(Exception):
    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


class UnreadableError(Exception):
    """Why a statement was not understood."""
