"""The OpenAPI schema. It takes a third of a second to make, so a process makes it once."""

from functools import cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiYamlRenderer
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request


class Schema(SpectacularAPIView):
    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        renderer = request.accepted_renderer
        text = _rendered(as_json=renderer.format == "json")
        return HttpResponse(text, content_type=f"{renderer.media_type}; charset=utf-8")


@cache
def _rendered(as_json: bool) -> bytes:
    renderer = OpenApiJsonRenderer() if as_json else OpenApiYamlRenderer()
    return renderer.render(SchemaGenerator().get_schema(public=True), renderer_context={})
