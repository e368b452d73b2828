"""Cutting pseudo-C++ into statements, so that a broken one does not lose its neighbours."""

from dataclasses import replace
from itertools import pairwise, takewhile

from syclspec.cpp import statement_heads as heads
from syclspec.cpp.comments import Comments, Remarks
from syclspec.cpp.definitions import (
    class_or_enum,
    give_c_linkage,
    give_condition,
    hoisted,
    with_declarator,
)
from syclspec.cpp.directives import Guard, Guards, macros
from syclspec.cpp.entities import CodeFault, Entity, Synopsis, TooDeepError, UnreadableError
from syclspec.cpp.grammar import blank, parse_statement
from syclspec.cpp.pseudo_code import read_pseudo_code
from syclspec.cpp.repairs import repaired, without_decorations
from syclspec.cpp.statements import ACCESS, BEFORE_A_TYPE, Statement, next_statement
from syclspec.cpp.templates import give_templates, template_heads
from syclspec.cpp.tokens import Token, is_word, match_brackets, nested_past, outside_brackets, spell
from syclspec.cpp.unclosed import (
    unclosed,
    unclosed_comments,
    unclosed_conditionals,
    unclosed_namespaces,
    unopened_braces,
)
from syclspec.model.declarations import UNSPECIFIED, Kind, Qualifier

MAX_NESTING = 64


def read_synopsis(code: str, macro: str | None = None) -> Synopsis:
    """All that can be understood of the code. `macro` is the one whose tests give `since`."""
    return _SynopsisReader(code, macro).read()


class _SynopsisReader:
    def __init__(self, code: str, macro: str | None) -> None:
        self.tokens, self.comment_tokens, self.directives = read_pseudo_code(code)
        self.texts = [token.text for token in self.tokens]
        self.closers = match_brackets(self.texts)
        self.comments = Comments(self.comment_tokens)
        self.conditions = Guards(self.directives, macro)
        self.concepts = {b for a, b in pairwise(self.texts) if a == "concept"}
        self.result = Synopsis()

    def read(self) -> Synopsis:
        if (deep := nested_past(self.texts, MAX_NESTING)) is not None:
            raise TooDeepError(self.tokens[deep].line)
        self.result.comments = [comment for comment in self.comments.all if comment.text]
        self.result.faults += unclosed_comments(self.comment_tokens)
        self.result.faults += unclosed_conditionals(self.conditions, self.directives)
        self.result.faults += unopened_braces(self.tokens, self.closers)
        self.result.faults += unclosed_namespaces(self.tokens, self.closers)
        entities = self._scope(0, len(self.tokens), (), None)
        for entity, token in macros(self.directives):
            if not (condition := self.conditions.at(token.line)).never:
                entity.declaration = replace(entity.declaration, line=token.line)
                give_condition(entity, condition)
                entity.start, entity.end, entity.name_start = token.start, token.end, token.start
                entities.append(entity)
        self.result.entities = sorted(entities, key=lambda entity: entity.declaration.line)
        return self.result

    def _takes_namespaces_brace(self, statement: Statement, is_type: bool) -> bool:
        """Whether its body lacks a brace, and so ends at the one meant for its namespace."""
        if not statement.body or statement.body[1] != len(self.tokens) - 1:
            return False
        last = self.tokens[-1]
        beside = [each.text for each in self.comments.all[-1:] if each.start > last.start]
        is_marked = any("namespace" in text for text in beside)
        return is_marked or (is_type and last.line > self.tokens[-2].line and self.texts[-2] == ";")

    def _scope(
        self, index: int, end: int, namespace: tuple[str, ...], class_key: str | None
    ) -> list[Entity]:
        entities: list[Entity] = []
        access = None
        while index < end:
            text = self.texts[index]
            if text in ACCESS and self.texts[index + 1 : index + 2] == [":"]:
                # A class with no label at all is an excerpt of the public part.
                if access is None and class_key == "class" and text == "public":
                    for entity in entities:
                        entity.hidden |= Qualifier.FRIEND not in entity.declaration.qualifiers
                access, index = text, index + 2
            elif text in {";", "}"}:
                index += 1
            else:
                statement = next_statement(self.tokens, self.closers, index, end)
                faults = len(self.result.faults)
                found = self._statement(statement, namespace, class_key is not None)
                if access in {"private", "protected"}:
                    del self.result.faults[faults:]
                for entity in found:
                    is_friend = Qualifier.FRIEND in entity.declaration.qualifiers
                    entity.hidden |= access in {"private", "protected"} and not is_friend
                entities += found
                index = statement.end
        return entities

    def _statement(
        self, statement: Statement, namespace: tuple[str, ...], in_class: bool
    ) -> list[Entity]:
        head, attributes = without_decorations(self.tokens[statement.start : statement.head_end])
        texts = [token.text for token in head]
        if has_c_linkage := texts[:2] == ["extern", '"C"']:
            del head[1], texts[1]
        first = self.tokens[statement.start]
        if self.conditions.at(first.line).never:
            return []
        if statement.body and ("namespace" in texts[:2] or texts[:1] == ["extern"]):
            names = () if texts[0] in {"inline", "extern"} else heads.namespace_names(texts)
            self.result.namespaces.update((*namespace, *names)[:1])
            inner = self._scope(*statement.body, (*namespace, *names), None)
            for entity in inner if has_c_linkage else ():
                give_c_linkage(entity)
            return inner
        if texts in ([], [UNSPECIFIED]) and not statement.body:
            return []
        if heads.declares_nothing(heads.as_alias(texts) if namespace and not in_class else texts):
            if not in_class and not namespace:
                self.result.statements.append(first)
            return []
        if heads.is_executable(texts) and not in_class:
            self.result.statements.append(first)
            return []
        try:
            entities = self._declarations(head, statement, namespace, in_class)
        except UnreadableError as error:
            if self._remarks(statement, statement.end - 1).exposition_only:
                return []
            is_ended = self.texts[statement.end - 1] == ";" and not statement.body
            certain = bool(namespace) and is_ended and heads.is_certainly_cpp(texts)
            self.result.faults.append(_unreadable(head or [first], texts, str(error), certain))
            entities = self._salvaged(head, statement)
        is_type = bool(entities) and entities[0].declaration.kind is Kind.CLASS
        if namespace and not in_class and self._takes_namespaces_brace(statement, is_type):
            message = "A `}` is missing in this body, so it takes in the rest of the namespace."
            self.result.faults.append(unclosed(self.tokens[statement.head_end], message, "Add it."))
        for entity in entities:
            self._annotate(entity, statement, attributes)
            entity.namespace = namespace
            if has_c_linkage:
                give_c_linkage(entity)
        if entities and not entities[0].declaration.name:
            return hoisted(entities[0])
        return entities

    def _salvaged(self, head: list[Token], statement: Statement) -> list[Entity]:
        """A function with a broken parameter is still declared, and still described."""
        try:
            templates, texts = template_heads([token.text for token in repaired(head, [])])
            found = self._function_or_data(heads.with_open_parameters(texts), statement)
        except UnreadableError:
            return []
        for entity in found:
            give_templates(entity, templates, self.concepts)
            entity.is_partial = True
        return [entity for entity in found if entity.declaration.kind is Kind.FUNCTION]

    def _remarks(self, statement: Statement, last: int) -> Remarks:
        return self.comments.about(
            self.tokens[statement.start - 1] if statement.start else None,
            self.tokens[statement.start],
            self.tokens[last],
            self.tokens[last + 1] if last + 1 < len(self.tokens) else None,
        )

    def _annotate(
        self, entity: Entity, statement: Statement, attributes: tuple[Qualifier, ...]
    ) -> None:
        has_members = entity.declaration.kind in {Kind.CLASS, Kind.ENUM} and statement.body
        last = statement.head_end if has_members else statement.end - 1
        remarks = self._remarks(statement, last)
        tokens = self.tokens[statement.start : statement.end]
        entity.callouts, entity.comments, entity.comment = *remarks, remarks.text
        entity.start, entity.end = tokens[0].start, tokens[-1].end
        entity.comment_line = entity.comments[0].start[0] if entity.comments else tokens[0].line
        named = (token for token in tokens if token.text == entity.declaration.name)
        entity.name_start = next(named, tokens[0]).start
        entity.hidden |= remarks.exposition_only
        condition = self.conditions.at(tokens[0].line)
        give_condition(entity, condition & Guard(standard=remarks.standard))
        entity.declaration = replace(
            entity.declaration,
            line=self.tokens[statement.start].line,
            qualifiers=entity.declaration.qualifiers + attributes,
        )

    def _declarations(
        self, head: list[Token], statement: Statement, namespace: tuple[str, ...], in_class: bool
    ) -> list[Entity]:
        faults: list[CodeFault] = []
        texts = [token.text for token in repaired(head, faults)]
        templates, texts = template_heads(texts)
        specifiers = list(takewhile(BEFORE_A_TYPE.__contains__, texts))
        keyed = texts[len(specifiers) :]
        is_type = keyed[:1] in (["class"], ["struct"], ["union"], ["enum"])
        returns_it = keyed[-1:] == [")"] and ":" not in keyed
        if is_type and not returns_it and (statement.body or heads.is_forward(texts)):
            defined = class_or_enum(keyed, self._members(keyed[0], statement, namespace))
            entities = with_declarator(defined, [*specifiers, *statement.declarator], in_class)
        else:
            entities = self._function_or_data(texts, statement)
        for entity in entities:
            give_templates(entity, templates, self.concepts)
        self.result.faults += faults
        return entities

    def _function_or_data(self, texts: list[str], statement: Statement) -> list[Entity]:
        if texts[:1] == ["using"] and len(texts) == 2:
            texts = [*texts, "=", UNSPECIFIED]  # an alias template that is only named
        texts, initialisers = heads.split_initialisers(heads.as_alias(texts))
        body = self.texts[slice(*statement.body)] if statement.body else []
        if statement.body and "(" not in texts:
            if any(body[index] == ";" for index in outside_brackets(body)):
                raise UnreadableError("it has a body, but is no class or function")
            texts = [*texts, "{", *body, "}"]
            body = []
        initialises = initialisers and statement.body and not body
        return [
            Entity(
                declaration=replace(parsed.declaration, value=spell(initialisers))
                if initialises
                else parsed.declaration,
                qualifier=parsed.qualifier,
                class_arguments=parsed.class_arguments,
                has_statements=";" in body,
            )
            for parsed in parse_statement(tuple(texts))
        ]

    def _members(
        self, key: str, statement: Statement, namespace: tuple[str, ...]
    ) -> list[Entity] | None:
        if not statement.body:
            return None
        if key == "enum":
            return self._enumerators(*statement.body)
        return self._scope(*statement.body, namespace, key)

    def _enumerators(self, index: int, end: int) -> list[Entity]:
        found = []
        while index < end:
            stop = index + 1
            while stop < end and not self._ends_enumerator(stop):
                stop = self.closers.get(stop, stop) + 1
            if self.texts[index] in {",", ";"}:
                index += 1
                continue
            stop = min(stop, end)
            tokens, attributes = without_decorations(self.tokens[index:stop])
            texts = [token.text for token in tokens]
            counts = not self.conditions.at(self.tokens[index].line).never
            if texts and is_word(texts[0]) and texts[1:2] in ([], ["="]) and counts:
                entity = Entity(
                    declaration=blank(texts[0], Kind.ENUMERATOR, value=spell(texts[2:]) or None)
                )
                comma = stop < end and self.texts[stop] == ","
                self._annotate(entity, Statement(index, stop, stop + comma), attributes)
                found.append(entity)
            elif texts and counts:
                message = f"Cannot read the enumerator `{spell(texts)[:70]}`."
                remedy = "Write one name, with a comma after it."
                self.result.faults.append(
                    CodeFault(
                        at=tokens[0],
                        start=tokens[0].start,
                        end=tokens[-1].end,
                        lost=True,
                        message=message,
                        remedy=remedy,
                        subject=texts[0],
                        certain=all(map(is_word, texts)) and heads.is_certainly_cpp(texts),
                    )
                )
            index = stop
        return found

    def _ends_enumerator(self, index: int) -> bool:
        previous, token = self.tokens[index - 1], self.tokens[index]
        ended = previous.text[-1].isalnum() or previous.text[-1] in "_)"
        return token.text in {",", ";"} or (
            previous.line < token.line and ended and is_word(token.text)
        )


def _unreadable(head: list[Token], texts: list[str], cause: str, certain: bool) -> CodeFault:
    written = spell(texts)
    shown = written if len(written) <= 70 else f"{written[:67]}..."
    message = f"Cannot read `{shown}`: {cause}."
    remedy = "Correct it, or give the declaration in an erratum."
    return CodeFault(
        at=head[0],
        start=head[0].start,
        end=head[-1].end,
        lost=True,
        message=message,
        remedy=remedy,
        subject=shown,
        certain=certain,
    )
