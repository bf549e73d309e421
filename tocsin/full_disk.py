"""Says that the disk is full, in place of an error 500, and warns before it is."""

from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from frontend.pages import error_page
from jobs import troubles

LOW = 200 << 20  # bytes: about what one more model takes


class Explained(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        """At a status of 507, the annotation screen keeps an answer and sends it again."""
        if not troubles.disk_is_full(error):
            return None
        if request.path.startswith("/api/") or request.headers.get("HX-Request"):
            return JsonResponse({"detail": troubles.FULL}, status=507)
        return error_page(request, troubles.FULL, status=507)


def context(request: HttpRequest) -> dict[str, bool]:
    return {"disk_is_low": troubles.free_bytes() < LOW}
