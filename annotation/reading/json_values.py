"""The rows of a JSON file: one to a line, in an array, or in an array inside an object."""

import io
import json
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

from annotation.reading import limits
from annotation.reading.sources import TOO_LONG, Row, Source
from annotation.records import Fields
from jobs.problem import Problem

# Keys whose value is the list of rows, and keys that lead towards one.
_LISTS = {"posts", "messages", "statuses", "feed", "tweets", "items", "results", "records", "rows"}
_WAYS = {"chats", "left_chats", "list"}
_NOT_SPACE = re.compile(r"\S")
_TOO_DEEP = f"It is nested more than {limits.NESTING} levels deep."
# Python's own decoder keeps ids of any length exact, and reads the NaN that pandas writes.
_decoder = json.JSONDecoder(parse_constant=lambda _: None)


def is_lines(source: Source, head: str) -> bool:
    first, *rest = re.split(r"[\r\n]", head.lstrip(), maxsplit=1)
    if first.startswith("[") or first.strip() == "{":
        return False
    return source.suffix in (".jsonl", ".ndjson") or bool(rest and not _line(1, first).fault)


def lines(source: Source) -> Iterator[Row]:
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        row = _line(number, line)
        if "text" in row.fields or not any(
            isinstance(row.fields.get(key), list) for key in _LISTS & row.fields.keys()
        ):
            yield row
        else:
            for value, envelope in _Cursor(io.StringIO(line)).rows():
                yield _row(number, value, envelope)


def document(source: Source) -> Iterator[Row]:
    with source.text() as text:
        cursor, numbers = _Cursor(text), count(1)
        while cursor.peek():
            for value, envelope in cursor.rows():
                yield _row(next(numbers), value, envelope)


def _line(number: int, line: str) -> Row:
    try:
        return _row(number, _decoder.decode(line))
    except json.JSONDecodeError as error:
        return Row(number, {}, f"It is not valid JSON: {_cause(error)} column {error.pos + 1}.")
    except ValueError:
        return Row(number, {}, "It holds a number with thousands of digits.")
    except RecursionError:
        return Row(number, {}, _TOO_DEEP)


def _row(number: int, value: Any, envelope: Fields | None = None) -> Row:
    if isinstance(value, dict):
        return Row(number, value, "", envelope)
    if isinstance(value, str):
        return Row(number, {"text": value})
    return Row(number, {}, 'It should be an object, such as {"text": "..."}.')


def _cause(error: json.JSONDecodeError) -> str:
    return f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at"


class _Cursor:
    """Steps through the brackets around the rows, so that only one row at a time is in memory."""

    def __init__(self, text: IO[str]) -> None:
        self.text, self.buffer, self.at, self.line = text, "", 0, 1

    def rows(self, depth: int = 0) -> Iterator[tuple[Any, Fields | None]]:
        if depth > limits.NESTING:
            raise Problem(_TOO_DEEP)
        if self.peek() == "[":
            for _ in self._entries("]"):
                yield from self.rows(depth + 1) if depth else [(self._value(), None)]
            return
        if self.peek() != "{":
            raise self._broken("expecting { or [ at", self.at)
        members: Fields = {}
        wraps = False
        for _ in self._entries("}"):
            key = str(self._value())
            self._take(":")
            if key in _LISTS and self.peek() == "[" and "text" not in members:
                wraps = True
                yield from ((self._value(), members) for _ in self._entries("]"))
            elif key in _WAYS and self.peek() in "[{" and "text" not in members:
                wraps = True
                yield from self.rows(depth + 1)
            else:
                members[key] = self._value()
                if len(members) > limits.KEYS:
                    raise Problem(
                        f"An object may have {limits.KEYS:,} keys. Use an array of posts."
                    )
        if not wraps:
            yield members, None

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self.buffer, self.at)):
            self.at = len(self.buffer)
            if not self._read_more():
                return ""
        self.at = found.start()
        return found[0]

    def _entries(self, closing: str) -> Iterator[None]:
        self.at += 1
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._take(",")
        self.at += 1

    def _take(self, expected: str) -> None:
        if self.peek() != expected:
            raise self._broken(f"expecting '{expected}' at", self.at)
        self.at += 1

    def _value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _decoder.raw_decode(self.buffer, self.at)
            except json.JSONDecodeError as error:
                cut_off = error.msg.startswith("Unterminated") or len(self.buffer) - error.pos < 16
                if not (cut_off and self._read_more()):
                    raise self._broken(_cause(error), error.pos) from error
            except (RecursionError, ValueError) as error:
                raise Problem(f"Line {self._line_at(self.at)}: {_TOO_DEEP}") from error
            else:
                # A number near the end of the buffer may go on in the next piece.
                if len(self.buffer) - end > 2 or not self._read_more():
                    self.at = end
                    return value

    def _read_more(self) -> bool:
        pending = len(self.buffer) - self.at
        if pending > limits.ROW_CHARACTERS:
            raise Problem(f"The value at line {self._line_at(self.at)} {TOO_LONG}")
        if more := self.text.read(max(pending, 1 << 18)):
            self.line = self._line_at(self.at)
            self.buffer, self.at = self.buffer[self.at :] + more, 0
        return bool(more)

    def _line_at(self, position: int) -> int:
        return self.line + self.buffer.count("\n", 0, position)

    def _broken(self, cause: str, position: int) -> Problem:
        return Problem(
            f"This is not valid JSON: {cause} line {self._line_at(position)}. Mend it there or, "
            "if it was cut short, export it again."
        )
