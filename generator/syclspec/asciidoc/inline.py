"""Inline markup to plain text.

Where Asciidoctor would garble C++ (two `C++` in one paragraph, `__name__` in backticks), this
keeps what the author wrote. Line breaks are kept, so that lines can be told apart afterwards.
"""

import re
from bisect import bisect_right
from html import unescape
from html.entities import html5
from typing import Literal, NamedTuple

from syclspec.asciidoc.attributes import Scope


class Mark(NamedTuple):
    kind: Literal["link", "xref", "anchor"]
    target: str
    label: str
    offset: int  # of the target in the raw text


class Inline(NamedTuple):
    plain: str
    marks: tuple[Mark, ...] = ()
    # Each with an index into the raw text.
    code: tuple[tuple[int, str], ...] = ()  # what is in code font, as plain text
    undefined: tuple[tuple[int, str], ...] = ()  # references to attributes, with their braces


_CODE_ROLES = frozenset({"code", "api", "apidef", "apititle"})
_MAX_DEPTH = 8  # of markup within markup; what lies deeper stays as written
# Single backticks, and underscores within words, come out as they went in.
_ANY_MARKUP = re.compile(r"[*#+{\\&\[]|<<|://|\$\$|``|\"`|_(?<![^\W_]_)")
_BACKTICKED = re.compile(r"`([^\s`][^`]*+)`")
_PROTECTED = re.compile("\ue000(\\d+)\ue001")
_PROTECTOR = re.compile(
    r"(?=[\\{p+$])(?:\\(?P<escaped>[*_#`+{\[^~&$]|<<|->|=>|<-|<=|--|\.\.\.|\((?=C\)|R\)|TM\))"
    r"|pass:|link:|https?:)"
    r"|\{(?P<attribute>\w[\w-]*+)\}"
    r"|(?P<macro>pass:[a-z,]{0,40}\[)"
    r"|(?P<fence>\+\+\+|\+\+|\$\$|(?<![\w;:+])\+(?=\S)))"
)
_PASS_CLOSERS = {
    "]": re.compile(r"(?<!\\)\]"),
    "+++": re.compile(r"\+\+\+(?!\+)"),
    "++": re.compile(r"\+\+(?!\+)"),
    "$$": re.compile(r"\$\$"),
    "+": re.compile(r"(?<=\S)\+(?![\w+])"),
}
_TARGET = r"[^\s\[\]]{1,600}+"
_TOKEN = re.compile(
    r"(?=[\[\"`*_#<lxahf])(?:"
    r"\[\[\[?(?P<anchor>[^\W\d][\w:.-]{0,200}+|[_:][\w:.-]{0,200}+)(?:,[^\]\n]{0,200}+)?\]\]\]?"
    rf"|anchor:(?P<anchor_macro>{_TARGET})\[[^\]\n]{{0,200}}+\]"
    rf"|(?P<macro>link|xref):(?P<target>{_TARGET})\["
    r"|(?<![\w/])(?P<url>(?:https?|ftp)://[^\s\[\]<>`]++)"
    r"|(?<!<)<<(?P<xref>[\w#/.:{\ue000][^<>,`]{0,600}+)(?=,|>>)"
    r"|(?P<curly>\"`)(?=\S)"
    r"|(?:\[(?P<role>[^\[\]\n]{1,100}+)\])?"
    r"(?P<quote>`{1,3}|\*\*|__|\#\#|(?<![\w;:/&])[*_\#])(?=\S))"
)
_CLOSERS = {
    '"`': re.compile(r'`"'),
    "`": re.compile(r"(?<=\S)`"),
    ">>": re.compile(r">>(?!>)"),
    "]": _PASS_CLOSERS["]"],
    **{mark: re.compile(re.escape(mark)) for mark in ("``", "```", "**", "__", "##")},
    **{mark: re.compile(rf"(?<=\S){re.escape(mark)}(?!\w)") for mark in "*_#"},
}
_EMPHASIS_IN_CODE = re.compile(r"(?<![\w/*)\]>])([*_])([^\W_](?:[^\W_]|[_-](?=[^\W_]))*+)\1(?!\w)")
_WHOLE_REFERENCE = re.compile(r"(?:link:|xref:|https?://)\S++(?<=\])$|<<[^<>]++>>$")
_ENTITY = re.compile(r"&(#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_HARD_BREAK = re.compile(r" \+$", re.MULTILINE)


def read_inline(raw: str, scope: Scope) -> Inline:
    if not _ANY_MARKUP.search(raw):
        return Inline(
            raw, code=tuple((each.start(1), each[1]) for each in _BACKTICKED.finditer(raw))
        )
    reader = _Reader(raw, scope)
    plain = reader.restore(_HARD_BREAK.sub("", reader.prose(0, len(reader.text), 0)))
    marks = tuple(sorted(reader.marks, key=lambda mark: mark.offset))
    return Inline(plain, marks, tuple(reader.code), tuple(reader.undefined))


class _Finder:
    """Searches forwards and remembers, so that many unclosed marks cost one scan."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._last: dict[re.Pattern[str], tuple[int, int]] = {}

    def find(self, pattern: re.Pattern[str], start: int) -> int:
        """The next match's index, or the length of the text."""
        since, found = self._last.get(pattern, (0, -1))
        if not since <= start <= found:
            match = pattern.search(self._text, start)
            found = match.start() if match else len(self._text)
            self._last[pattern] = (start, found)
        return found


class _Reader:
    def __init__(self, raw: str, scope: Scope) -> None:
        self.marks: list[Mark] = []
        self.code: list[tuple[int, str]] = []
        self.undefined: list[tuple[int, str]] = []
        self._raw = raw
        self._kept: list[str] = []
        self._shifts = [(0, 0)]  # an index into `text`, and the same place in `raw`
        self.text = self._protect(raw.replace("\ue000", "\ufffd"), scope)
        self._finder = _Finder(self.text)

    def _protect(self, raw: str, scope: Scope) -> str:
        """Replace attributes, and put placeholders for what must not be read as markup."""
        pieces: list[str] = []
        finder = _Finder(raw)
        done = position = length = 0
        while match := _PROTECTOR.search(raw, position):
            position = match.end()
            if match["escaped"]:
                piece = self._keep(match["escaped"])
            elif match["attribute"]:
                if (value := scope.get(match["attribute"])) is None:
                    self.undefined.append((match.start(), match[0]))
                    continue
                value = _HARD_BREAK.sub("", value.replace("\ue000", "\ufffd").replace("\n", " "))
                is_reference = value.startswith(("http", "link:", "xref:", "<<"))
                piece = value if is_reference else self._keep(_decode(value))
            elif passed := _passthrough(match, finder):
                content, position = passed
                piece = self._keep(content)
            else:
                continue
            pieces += [raw[done : match.start()], piece]
            length += match.start() - done + len(piece)
            done = position
            self._shifts.append((length, done))
        return "".join(pieces) + raw[done:]

    def _keep(self, text: str) -> str:
        self._kept.append(text)
        return f"\ue000{len(self._kept) - 1}\ue001"

    def restore(self, text: str) -> str:
        text = _decode(text)
        return _PROTECTED.sub(lambda match: self._kept[int(match[1])], text) if self._kept else text

    def prose(self, start: int, end: int, depth: int) -> str:
        pieces = []
        done = position = start
        while depth < _MAX_DEPTH and (token := _TOKEN.search(self.text, position, end)):
            if read := self._read_token(token, end, depth + 1):
                pieces += [self.text[done : token.start()], read[0]]
                done = position = read[1]
            else:
                position = token.start() + 1
        return "".join(pieces) + self.text[done:end]

    def _read_token(self, token: re.Match[str], end: int, depth: int) -> tuple[str, int] | None:
        """The plain text of the markup that starts with the token, and where that ends."""
        if token["quote"] or token["curly"]:
            return self._read_quoted(token, end, depth)
        if token["anchor"] or token["anchor_macro"]:
            group = "anchor" if token["anchor"] else "anchor_macro"
            self._mark("anchor", token[group], "", token.start(group))
            return "", token.end()
        if token["xref"]:
            return self._read_labelled("xref", token, "xref", token.end(), ">>", end, depth)
        if token["macro"]:
            kind: Literal["link", "xref"] = "link" if token["macro"] == "link" else "xref"
            return self._read_labelled(kind, token, "target", token.end(), "]", end, depth)
        if self.text.startswith("[", token.end(), end) and (
            read := self._read_labelled("link", token, "url", token.end() + 1, "]", end, depth)
        ):
            return read
        url = token["url"].rstrip(".,;:!?)\"'")
        self._mark("link", url, "", token.start())
        return url, token.start() + len(url)

    def _read_labelled(
        self,
        kind: Literal["link", "xref"],
        token: re.Match[str],
        group: str,
        start: int,
        closer: str,
        end: int,
        depth: int,
    ) -> tuple[str, int] | None:
        close = self._finder.find(_CLOSERS[closer], start)
        if close + len(closer) > end:
            return None
        label = self.prose(start + (kind == "xref" and self.text[start] == ","), close, depth)
        self._mark(kind, token[group], label, token.start(group))
        shown = "\n" * token[group].count("\n") + label if label.strip() else token[group] + label
        return shown, close + len(closer)

    def _read_quoted(self, token: re.Match[str], end: int, depth: int) -> tuple[str, int] | None:
        quote = token["quote"] or token["curly"]
        close = self._finder.find(_CLOSERS[quote], token.end() + 1)
        if close + len(quote) > end:
            return None
        role = token["role"] or ""
        if anchor := re.match(r"#([\w:-]+)", role):
            self._mark("anchor", anchor[1], "", token.start("role") + 1)
        if quote[0] == "`" or not _CODE_ROLES.isdisjoint(role.split(".")):
            inner = self._code(token.end(), close, depth)
        else:
            inner = self.prose(token.end(), close, depth)
        return f'"{inner}"' if token["curly"] else inner, close + len(quote)

    def _code(self, start: int, end: int, depth: int) -> str:
        code = self.text[start:end]
        if _WHOLE_REFERENCE.match(code):
            code = self.prose(start, end, depth).replace("`", "")
        elif len(code) > 2 and code[0] == code[-1] == "*" and code.count("*") == 2:
            code = code[1:-1]
        if "*" in code or code.count("_") > 1:
            code = _EMPHASIS_IN_CODE.sub(lambda emphasis: emphasis[2], code)
        plain, offset = self.restore(code), self._offset(start)
        # The marks of a passthrough or of bold face may come first.
        offset = max(offset, self._raw.find(plain[:1], offset, offset + len("pass:[") + 1))
        self.code.append((offset, plain))
        return f"`{code}`"

    def _mark(
        self, kind: Literal["link", "xref", "anchor"], target: str, label: str, index: int
    ) -> None:
        target, label = (" ".join(self.restore(text).split()) for text in (target, label))
        self.marks.append(Mark(kind, target, label, self._offset(index)))

    def _offset(self, index: int) -> int:
        """The index into the raw text of an index into `text`."""
        shift = bisect_right(self._shifts, index, key=lambda pair: pair[0]) - 1
        offset = self._shifts[shift][1] + index - self._shifts[shift][0]
        if shift + 1 < len(self._shifts):
            offset = min(offset, self._shifts[shift + 1][1] - 1)
        return offset


_BACKTICK = re.compile("`")
_SPACE = re.compile(r"\s")


def _passthrough(opener: re.Match[str], finder: _Finder) -> tuple[str, int] | None:
    """The content and the end of a passthrough, if this really opens one."""
    raw, start = opener.string, opener.end()
    closer = opener["fence"] or "]"
    close = finder.find(_PASS_CLOSERS[closer], start + (closer == "+"))
    if close >= len(raw):
        return None
    if closer in ("+", "++"):
        in_word = raw[opener.start() - 1 : opener.start()].isalnum()  # C++, operator++
        if finder.find(_BACKTICK, start) < close or (
            in_word and finder.find(_SPACE, start) < close
        ):
            return None
        return raw[start:close], close + len(closer)
    return _decode(raw[start:close].replace("\\]", "]")), close + len(closer)


def _decode(text: str) -> str:
    return _ENTITY.sub(_decode_entity, text) if "&" in text else text


def _decode_entity(entity: re.Match[str]) -> str:
    if entity[1][0] != "#" and f"{entity[1]};" not in html5:
        return entity[0]
    character = unescape(entity[0])
    return " " if character.isspace() else character.strip("\u200b\u2060\ue000")
