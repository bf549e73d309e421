"""Says that the disk is full, in place of an error 500, and warns before it is."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string

from jobs import troubles

LOW = 200 << 20  # bytes: about what one more model takes


class Explained:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.respond(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        """At a status of 507, the annotation screen keeps an answer and sends it again."""
        if not troubles.disk_is_full(error):
            return None
        if request.path.startswith("/api/") or request.headers.get("HX-Request"):
            return JsonResponse({"detail": troubles.FULL}, status=507)
        shown = {"heading": "That didn’t work", "message": troubles.FULL}
        return HttpResponse(render_to_string("frontend/error.html", shown, request), status=507)


def context(request: HttpRequest) -> dict[str, bool]:
    return {"disk_is_low": troubles.free_bytes() < LOW}
