import json
from collections.abc import Iterator
from typing import Any

from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from jobs.problem import Problem


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"detail": "one line"}`. Invalid fields add `fields`, by name."""
    if isinstance(error, Problem):
        return Response({"detail": str(error)}, status=400)
    if isinstance(error, exceptions.ValidationError):
        # An error may quote half of an emoji, which UTF-8 can't hold.
        fields = json.loads(json.dumps(error.detail, ensure_ascii=False).encode(errors="replace"))
        return Response({"detail": one_line(fields), "fields": fields}, status=400)
    return views.exception_handler(error, context)


def valid(serializer: serializers.Serializer) -> dict[str, Any]:
    """Its fields, for a page, which shows what is wrong with them as a Problem."""
    if not serializer.is_valid():
        raise Problem(one_line(serializer.errors))
    return dict(serializer.validated_data)


def one_line(errors: Any) -> str:
    """A serializer's errors, each after the name of its field."""
    return " ".join(_sentences(errors))


def _sentences(detail: Any, path: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for field, inner in detail.items():
            named = field != "non_field_errors"
            yield from _sentences(inner, f"{path}.{field}".lstrip(".") if named else path)
    elif isinstance(detail, list):
        for inner in detail:
            yield from _sentences(inner, path)
    else:
        yield f"{path}: {detail}" if path else str(detail)
