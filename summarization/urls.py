"""Routes under /api/projects/{project}/."""

from django.urls import include, path

from summarization import api

urlpatterns = [
    path("briefings/", api.Briefings.as_view(), name="briefings"),
    path("briefings/<int:id>/", api.OneBriefing.as_view(), name="briefing"),
    path("briefings/<int:id>/refresh/", api.Refresh.as_view(), name="refresh-briefing"),
    path("editions/<int:id>/", api.OneEdition.as_view(), name="edition"),
    path("editions/<int:id>/save/", api.Save.as_view(), name="save-edition"),
    path("editions/<int:id>/document/", api.Document.as_view(), name="document"),
    path("", include("summarization.drafts.api")),
    path("sub-events/<int:id>/posts/", api.SubEventPosts.as_view(), name="sub-event-posts"),
    path("marks/", api.Marks.as_view(), name="marks"),
]
