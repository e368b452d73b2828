"""Brings the output folder into line with what was generated, and keeps what people wrote."""

import contextlib
from collections.abc import Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.files import read_text, write_atomically
from syclspec.generate.records import (
    SHARED,
    OutputRecord,
    checksum,
    read_record,
    record_path,
    target_of,
    write_record,
)
from syclspec.generate.skeletons.merging import merge
from syclspec.model import Extension, FileState, GeneratedFile, OutdatedTest, Target

_MAX_OUTPUT_BYTES = 256 * 2**20
_EDITED = (
    "It was edited by hand, so it is left as it is. Move the edits to the spec, a template or "
    "another file; then delete it, or use --force."
)
_FOREIGN = (
    "There is no record that syclspec wrote it, so it is left as it is. Move it, or use --force."
)
_EDITED_AND_GONE = (
    "No spec gives it any more, but it was edited by hand, so it is left as it is. "
    "Move it or delete it."
)
_LEFTOVER = "Its spec, {}, is not among those given. If that is gone, use --prune."


@dataclass
class OutputFolder:
    root: Path
    targets: Collection[Target]
    check: bool
    force: bool
    files: list[GeneratedFile] = field(default_factory=list)
    outdated_tests: list[OutdatedTest] = field(default_factory=list)

    def update(self, extension: Extension | None, generated: Mapping[str, str]) -> None:
        """Make these the files of the extension, or the shared files."""
        owner = extension.name if extension else SHARED
        before = read_record(self.root, owner)
        record = deepcopy(before)
        record.spec = Path(extension.file).name if extension else ""
        try:
            for path, text in generated.items():
                if extension and target_of(path) is Target.TESTS:
                    self._merge_tests(extension, record, path, text)
                else:
                    self._replace(owner, record, path, text)
            for path in self._chosen(before):
                if path not in generated:
                    self._remove(owner, record, path)
        finally:
            self._save(owner, before, record)

    def retire(self, owner: str, *, remove: bool) -> None:
        """Remove or only report the files of an extension that no given spec describes."""
        before = read_record(self.root, owner)
        record = deepcopy(before)
        try:
            for path in self._chosen(before):
                if remove:
                    self._remove(owner, record, path)
                elif (self.root / path).exists():
                    self._note(owner, path, FileState.LEFTOVER, _LEFTOVER.format(record.spec))
        finally:
            self._save(owner, before, record)

    def _chosen(self, record: OutputRecord) -> list[str]:
        return [path for path in record.files if target_of(path) in self.targets]

    def _replace(self, owner: str, record: OutputRecord, path: str, text: str) -> None:
        existing = self._read(path)
        ours = (checksum(text), record.files.get(path))
        if existing is not None and checksum(existing) not in ours and not self.force:
            self._note(owner, path, FileState.EDITED, _EDITED if ours[1] else _FOREIGN)
            return
        self._write(owner, path, existing, text)
        record.files[path] = checksum(text)

    def _merge_tests(
        self, extension: Extension, record: OutputRecord, path: str, text: str
    ) -> None:
        """Even --force keeps filled-in tests: editing is what these files are for."""
        existing = self._read(path)
        untouched = existing is None or checksum(existing) == record.files.get(path)
        try:
            merged = merge(extension, text, None if untouched else existing, record.skeletons, path)
        except (SyntaxError, ValueError) as error:  # Python 3.11 raises the second for a NUL
            line = getattr(error, "lineno", None) or 1
            cause = f"It is not valid Python at line {line}: {error.args[0]}."
            self._note(
                extension.name, path, FileState.EDITED, f"{cause} Correct it, and run again."
            )
            return
        self._write(extension.name, path, existing, merged.text)
        if merged.newly_outdated and merged.text == existing:
            self._note(extension.name, record_path(extension.name), FileState.UPDATED)
        self.outdated_tests += merged.outdated
        record.files[path], record.skeletons = checksum(text), merged.records

    def _write(self, owner: str, path: str, existing: str | None, text: str) -> None:
        if existing == text:
            self._note(owner, path, FileState.CURRENT)
            return
        file = self.root / path
        if not self.check:
            keeps_crlf = existing is not None and b"\r\n" in file.read_bytes()
            write_atomically(file, text.replace("\n", "\r\n") if keeps_crlf else text)
        self._note(owner, path, FileState.CREATED if existing is None else FileState.UPDATED)

    def _remove(self, owner: str, record: OutputRecord, path: str) -> None:
        existing = self._read(path)
        if existing is not None and checksum(existing) != record.files[path]:
            self._note(owner, path, FileState.LEFTOVER, _EDITED_AND_GONE)
            return
        if existing is not None:
            self._unlink(path)
            self._note(owner, path, FileState.REMOVED)
        del record.files[path]

    def _save(self, owner: str, before: OutputRecord, record: OutputRecord) -> None:
        if self.check or record == before:
            return
        if record.files:
            write_record(self.root, owner, record)
        else:
            self._unlink(record_path(owner))

    def _unlink(self, path: str) -> None:
        if self.check:
            return
        try:
            (self.root / path).unlink(missing_ok=True)
        except NotADirectoryError:
            return
        except OSError as error:
            cause = f"Cannot remove the file: {error.strerror}."
            raise SyclspecError(cause, "Check its permissions.", self.root / path) from None
        with contextlib.suppress(OSError):  # the first folder that is not empty ends it
            for folder in Path(path).parents[:-1]:
                (self.root / folder).rmdir()

    def _read(self, path: str) -> str | None:
        file = self.root / path
        return read_text(file, _MAX_OUTPUT_BYTES) if file.exists() else None

    def _note(self, owner: str, path: str, state: FileState, message: str = "") -> None:
        extension = "" if owner == SHARED else owner
        self.files.append(
            GeneratedFile(path=path, extension=extension, state=state, message=message)
        )
