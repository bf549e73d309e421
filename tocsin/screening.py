"""Refuses, before any view looks it up, the one character that PostgreSQL can't be asked about."""

from collections.abc import Callable
from itertools import chain

from django.http import HttpRequest, HttpResponseBase, JsonResponse, QueryDict

from frontend.pages import error_page

Respond = Callable[[HttpRequest], HttpResponseBase]

_CAUSE = "This request holds a NUL character, which Tocsin can't store. Take it out."


def without_nul(respond: Respond) -> Respond:
    def screened(request: HttpRequest) -> HttpResponseBase:
        api = request.path.startswith("/api/")
        # The API's serializers check its bodies, once they know who sent them.
        fields = [request.GET] if api else [request.GET, request.POST]
        if "\0" not in request.path and not any(map(_has_nul, fields)):
            return respond(request)
        if api:
            return JsonResponse({"detail": _CAUSE}, status=400)
        return error_page(request, _CAUSE)

    return screened


def _has_nul(fields: QueryDict) -> bool:
    return any("\0" in text for name, values in fields.lists() for text in chain([name], values))
