"""The rules whose findings are made while the spec is read."""

from syclspec.lint.rule import Rule
from syclspec.model import Severity

block_unclosed = Rule(
    "block-unclosed",
    Severity.ERROR,
    """A delimited block is never closed.

    The closing line must repeat the opening line exactly. Without it, Asciidoctor shows the prose
    that follows as code, and the next code as prose. syclspec ends the block where prose resumes,
    and reads on. `--fix` corrects a closing line of the wrong length.
    """,
    fixable=True,
)
table_unclosed = Rule(
    "table-unclosed",
    Severity.ERROR,
    """A table is never closed.

    The closing line must have as many `=` as the opening line. `--fix` corrects a closing line of
    the wrong length.
    """,
    fixable=True,
)
comment_unclosed = Rule(
    "comment-unclosed",
    Severity.WARNING,
    """A `////` comment is never closed, so it hides the rest of the file.

    This is an error if the hidden text may hold declarations or clauses.
    """,
    fixable=True,
)
conflict_marker = Rule(
    "conflict-marker",
    Severity.ERROR,
    """The file holds the markers of a merge conflict, such as `<<<<<<<`.

    Resolve the conflict. Until then, nobody can tell which side is the specification.
    """,
)
table_shape = Rule(
    "table-shape",
    Severity.WARNING,
    """A table's cells do not fill its rows.

    Asciidoctor drops a last row that is short. The usual cause is a bar in C++, as in an operator's
    name, which needs a backslash before it. In a table of declarations this is an error, because
    the cells after it land in the wrong columns.
    """,
)
include_broken = Rule(
    "include-broken",
    Severity.ERROR,
    """An `include::` names a missing file or tag, a file outside the project, or its own file.""",
)
include_skipped = Rule(
    "include-skipped",
    Severity.ERROR,
    """An `include::` was not followed, so its text was not checked.

    Its target is a URL, or uses an attribute that is not set. Set such an attribute under
    `attributes` in the configuration. If only an example's code is missing, this is a warning.
    """,
)
conditional_unbalanced = Rule(
    "conditional-unbalanced",
    Severity.ERROR,
    """An `ifdef`, `ifndef` or `ifeval` is malformed, or does not pair with an `endif`.""",
)
cpp_unread = Rule(
    "cpp-unread",
    Severity.ERROR,
    """Code in a synopsis was not understood, so nothing can be checked against it.

    Rewrite it as C++, or supply the declaration as an erratum in the configuration. If no
    declaration was lost, this is a warning.
    """,
)
scope_assumed = Rule(
    "scope-assumed",
    Severity.WARNING,
    """The spec does not say which namespace or class a declaration belongs to.

    Show the namespace in the synopsis, or supply the scope as an erratum in the configuration.
    """,
)
clause_unplaced = Rule(
    "clause-unplaced",
    Severity.WARNING,
    """A clause such as Effects or Returns belongs to no declaration, so no test can cover it.

    Either no synopsis stands above it, or it names an overload, as in `_Effects (3):_`, that the
    synopsis does not have.
    """,
)
erratum_stale = Rule(
    "erratum-stale",
    Severity.WARNING,
    """An erratum in the configuration no longer corrects anything in its spec. Remove it.""",
)
