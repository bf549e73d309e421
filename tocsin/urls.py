from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularSwaggerSplitView

from annotation.api.projects import Projects
from tocsin import api_schema, health, metrics

IN_PROJECT = "projects/<str:project>/"
docs = SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="frontend/api.html")
api: list[URLPattern | URLResolver] = [
    path("", docs, name="docs"),
    path("schema/", api_schema.Schema.as_view(), name="schema"),
    path("projects/", Projects.as_view(), name="projects"),
    path(IN_PROJECT, include("annotation.api.urls")),
    path(IN_PROJECT, include("learning.api.urls")),
    path(IN_PROJECT, include("summarization.urls")),
    path(IN_PROJECT, include("monitoring.urls")),
    path(IN_PROJECT, include("keeping.api")),
]
urlpatterns = [
    path("api/", include((api, "api"))),
    path("health", health.alive),
    path("ready", health.ready),
    path("metrics", metrics.exposed),
    path("", include("frontend.urls")),
]
