from django.urls import include, path

urlpatterns = [
    path("", include("monitoring.places.api")),
    path("", include("monitoring.questions.api")),
    path("", include("monitoring.search.api")),
    path("", include("monitoring.communities.api")),
    path("", include("monitoring.sources.api")),
    path("", include("monitoring.tracking.api")),
    path("", include("monitoring.triage.api")),
]
