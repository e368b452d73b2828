"""A passage's parts as sentences, each with the list or the code that it introduces.

In a sentence's text all code stands in backticks, and the spaces within code are `GAP`. A pattern
can so take `CODE` for one word, and a split at ", " or " and " never falls inside code.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field

from syclspec.cpp import Token, is_word, match_brackets, scan
from syclspec.extract.passages import Part
from syclspec.model.spans import Span

MAX_LENGTH = 1500  # of a sentence that is read
MAX_LIST_DEPTH = 8
GAP = "\ue000"
CODE = r"`[^` ]+`"

_QUOTED = re.compile(r"`([^`]+)`")
_END = re.compile(
    r"(?<!e\.g)(?<!i\.e)\.(?= [A-Z`\"(]|$)|(?<=\S)(?= (?:Available|Only) (?:only|av))"
)
_LOOKS_LIKE_CODE = re.compile(r"::|[=!<>]=|&&|\|\||\w<|\w\(| [<>+*%] |\w_\w|\"\w+\"|`")
_OPERATORS = frozenset({"==", "!=", "<=", ">=", "<", ">", "&&", "||", "+", "*", "%"})


@dataclass(eq=False)
class Sentence:
    part: Part
    start: int
    end: int
    items: list[list["Sentence"]] = field(default_factory=list)  # the sentences of each
    code: str = ""  # the block that follows it

    @property
    def written(self) -> str:
        return self.part.text[self.start : self.end]

    @property
    def words(self) -> str:
        """As written, with its list."""
        listed = (" ".join(each.words for each in item) for item in self.items)
        return " ".join([self.written, *listed]).strip()

    @property
    def span(self) -> Span:
        return self.part.span_of(self.start, self.end)

    def text(self, names: Container[str]) -> str:
        """For the grammar, without its full stop. `names` are code even outside backticks."""
        if self.end - self.start > MAX_LENGTH:
            return "..."
        return marked(self.written.rstrip(". "), names)


def split_sentences(parts: Sequence[Part]) -> list[Sentence]:
    outermost: list[Sentence] = []
    open_items: list[tuple[int, list[Sentence]]] = []
    for part in parts:
        if part.form == "code":
            if not (outermost and not outermost[-1].code and not outermost[-1].items):
                outermost.append(Sentence(part, 0, 0))
            outermost[-1].code = part.text
            continue
        sentences = list(_sentences(part))
        if part.form != "item":
            open_items = []
            outermost += sentences
        elif sentences:
            while open_items and open_items[-1][0] >= min(part.depth, MAX_LIST_DEPTH):
                open_items.pop()
            if not (open_items or (outermost and _takes_items(outermost[-1]))):
                outermost.append(Sentence(part, 0, 0))
            (open_items[-1][1] if open_items else outermost)[-1].items.append(sentences)
            open_items.append((part.depth, sentences))
    return outermost


def _takes_items(sentence: Sentence) -> bool:
    return bool(sentence.items) or not sentence.written.endswith(".")


def _sentences(part: Part) -> Iterator[Sentence]:
    text = _QUOTED.sub(lambda code: "`" * len(code[0]), part.text)
    start = 0
    for end in (*(match.end() for match in _END.finditer(text)), len(text)):
        if text[start:end].strip(" ."):
            yield Sentence(part, start + (text[start] == " "), end)
        start = end


def code_in(word: str) -> str:
    """The C++ of a word that may stand in backticks."""
    return word.strip("`").replace(GAP, " ")


def plain(text: str) -> str:
    return text.replace(GAP, " ")


def marked(text: str, names: Container[str]) -> str:
    """The text with backticks around all its code. Comments, above all, have none."""
    text = " ".join(text.replace(GAP, " ").split())
    text = re.sub(r'"([\w:]+)"', r"`\1`", text)
    pieces = _QUOTED.split(text)
    pieces[::2] = (_with_backticks(piece.replace("`", ""), names) for piece in pieces[::2])
    pieces[1::2] = (f"`{piece.strip()}`" for piece in pieces[1::2])
    text = re.sub(r"` ([-+*/%]|[=!<>]=|[<>]|&&|\|\|) `", r" \1 ", "".join(pieces))
    return _QUOTED.sub(lambda code: code[0].replace(" ", GAP), text)


def _with_backticks(text: str, names: Container[str]) -> str:
    if not _LOOKS_LIKE_CODE.search(text):
        return re.sub(r"\w+", lambda word: f"`{word[0]}`" if word[0] in names else word[0], text)
    # An apostrophe would open a character literal.
    tokens = scan(text.replace("'", "$"))
    closers = match_brackets([token.text for token in tokens])
    written: list[str] = []
    position, index = 0, 0
    while index < len(tokens):
        end = _expression_end(tokens, closers, index)
        words = [token.text for token in tokens[index:end] if token.text not in "()"]
        if len(words) > 1 or any(word in names or "_" in word for word in words):
            start, stop = tokens[index].offset, tokens[end - 1].offset + tokens[end - 1].length
            written += text[position:start], f"`{text[start:stop]}`"
            position, index = stop, end
        else:
            index += 1
    return "".join([*written, text[position:]])


def _expression_end(tokens: Sequence[Token], closers: dict[int, int], start: int) -> int:
    """Where the longest run of operands and operators from `start` ends."""
    end = start
    depth = 0
    index = start
    while True:
        while index < len(tokens) and tokens[index].text in {"!", "("}:
            depth += tokens[index].text == "("
            index += 1
        if (index := _operand_end(tokens, closers, index)) < 0:
            return end
        while depth and index < len(tokens) and tokens[index].text == ")":
            depth -= 1
            index += 1
        if not depth:
            end = index
        if index == len(tokens) or tokens[index].text not in _OPERATORS:
            return end
        index += 1


def _operand_end(tokens: Sequence[Token], closers: dict[int, int], index: int) -> int:
    """Past `a::b<c>(d)`, written without spaces; -1 if no name or number starts here."""
    if index >= len(tokens) or not tokens[index].text.replace("_", "a")[0].isalnum():
        return -1
    index += 1
    while index < len(tokens):
        token, before = tokens[index], tokens[index - 1]
        following = tokens[index + 1].text if index + 1 < len(tokens) else ""
        if token.offset != before.offset + before.length:
            break
        if token.text == "::" and is_word(following):
            index += 2
        elif token.text in {"<", "("} and index in closers and following != "s":
            index = closers[index] + 1
        else:
            break
    return index
