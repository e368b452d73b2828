"""What libclang finds declared in a folder's files. It runs in libclang's child process."""


def declared_names(folder, unit):
    return list(_names(str(folder), unit.cursor))


def _names(folder, cursor):
    for child in cursor.get_children():
        if child.location.file and child.location.file.name.startswith(folder):
            kind = child.kind.name
            is_declaration = child.kind.is_declaration() or kind == "CONCEPT_DECL"
            if is_declaration and "PARM" not in kind and "PARAMETER" not in kind:
                if kind not in {"NAMESPACE", "USING_DIRECTIVE"}:
                    yield child.spelling
                yield from _names(folder, child)
