"""The hand-written part of the generated result classes."""

from __future__ import annotations

from ._record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Diagnostic(Record):
    def __str__(self) -> str:
        return _finding(self._data)


class ObjectId(Record):
    def __str__(self) -> str:
        return _name(self._data)


class LoadReport(Record):
    def __bool__(self) -> bool:
        return bool(self._data["ok"])

    def __str__(self) -> str:
        return "\n".join([*_findings(self._data), f"{len(self._data['objects'])} loaded"])


class ValidationReport(Record):
    _derived = ("diagnostics", "output")

    def __bool__(self) -> bool:
        return bool(self._data["ok"])

    def __str__(self) -> str:
        return "\n".join([*_findings(self._data), _totals(self._data, "valid", "invalid", "skipped")])


class DiffReport(Record):
    _derived = ("ok", "unified")

    def __str__(self) -> str:
        counts = self._data["summary"].items()
        totals = ", ".join(f"{count} {'new' if status == 'missing' else status}" for status, count in counts)
        notes = _findings({"diagnostics": self._data["notes"]})
        return str(self._data["unified"]) + "\n".join([*notes, totals])


class ClusterReport(Record):
    def __bool__(self) -> bool:
        return bool(self._data["ok"])

    def __str__(self) -> str:
        rows = ([f"{_name(row)} {row['status']}", *_findings(row)] for row in self._data["resources"])
        notes = _findings({"diagnostics": self._data["notes"]})
        return "\n".join([*(line for lines in rows for line in lines), *notes])


class Rendered(Record):
    def __bool__(self) -> bool:
        return bool(self._data["ok"])


class FingerprintReport(Record):
    def __str__(self) -> str:
        return "\n".join(f"{_fingerprint(row)}  {_name(row)}" for row in self._data["resources"])


def _fingerprint(row: dict[str, Any]) -> str:
    has_failed = any(found["severity"] == "error" for found in row["diagnostics"])
    return str(row["fingerprint"] or ("failed" if has_failed else "missing"))


def _finding(found: dict[str, Any]) -> str:
    place, line, column = found["file"], found["line"], found["column"]
    if line is not None:
        place = f"{place}:{line}:{column}" if place else f"line {line}, column {column}"
    text = ": ".join(filter(None, (place, found["path"], found["message"])))
    if found["source"]:
        text += f" (from {found['source']})"
    return f"{text}\n  help: {found['help']}" if found["help"] else text


def _findings(report: dict[str, Any]) -> list[str]:
    return [f"{found['severity']}: {_finding(found)}" for found in report["diagnostics"]]


def _totals(report: dict[str, Any], *statuses: str) -> str:
    return ", ".join(f"{report['summary'][status]} {status}" for status in statuses)


def _name(row: dict[str, Any]) -> str:
    return f"{row['kind']} {'/'.join(filter(None, (row['namespace'], row['name'])))}".rstrip()
