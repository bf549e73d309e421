from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, classes
from annotation.api.access import ProjectView
from annotation.models import Role
from summarization import briefings, documents, marks, recipes
from summarization import serializers as shapes
from summarization.models import Briefing, Edition, SubEvent
from summarization.reading import Reading, posts_of


class BriefingView(ProjectView):
    writes: str = Role.REVIEWER

    def briefing(self, pk: int, among: QuerySet[Briefing] | None = None) -> Briefing:
        return get_object_or_404(self.project.briefings if among is None else among, pk=pk)

    def edition(self, pk: int) -> Edition:
        return get_object_or_404(Edition, briefing__project=self.project, pk=pk)

    def respond(self, briefing: Briefing, done: int = 200) -> Response:
        """With 202 while a job is writing its next edition."""
        job, edition = briefings.job_of(briefing), briefing.editions.first()
        body: dict[str, Any] = {
            **shapes.SavedSerializer(briefing).data,
            "job": job and shapes.JobSerializer(job).data,
            "latest": edition and Reading(edition).as_json(),
        }
        return Response(body, status=202 if job and job.active else done)


class Briefings(BriefingView):
    writes = Role.VIEWER

    @extend_schema(responses=shapes.SavedSerializer(many=True), operation_id="briefings_list")
    def get(self, request: Request, project: str) -> Response:
        """The saved briefings."""
        return Response(shapes.SavedSerializer(briefings.saved(self.project), many=True).data)

    @extend_schema(
        request=shapes.RecipeSerializer,
        responses={200: shapes.BriefingSerializer, 202: shapes.BriefingSerializer},
    )
    def post(self, request: Request, project: str) -> Response:
        """Ask for a briefing. After a 202, fetch it by its id until the answer is 200."""
        recipe = recipes.make(self.project, **self.body(shapes.RecipeSerializer))
        briefing = briefings.unsaved(self.project, recipe)
        briefings.freshen(briefing)
        return self.respond(briefing)


class OneBriefing(BriefingView):
    @extend_schema(responses={200: shapes.BriefingSerializer, 202: shapes.BriefingSerializer})
    def get(self, request: Request, project: str, id: int) -> Response:
        """A briefing with its latest edition. If writing it failed, `job` has the error."""
        return self.respond(self.briefing(id))

    @extend_schema(request=shapes.SavingSerializer, responses=shapes.BriefingSerializer)
    def patch(self, request: Request, project: str, id: int) -> Response:
        """Rename a saved briefing, or change when it is refreshed."""
        briefing = self.briefing(id, briefings.saved(self.project))
        briefings.change(briefing, **self.body(shapes.SavingSerializer, partial=True))
        return self.respond(briefing)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project: str, id: int) -> Response:
        """Delete a saved briefing with all its editions."""
        briefings.delete(self.briefing(id, briefings.saved(self.project)))
        return Response(status=204)


class Refresh(BriefingView):
    @extend_schema(request=None, responses={202: shapes.BriefingSerializer})
    def post(self, request: Request, project: str, id: int) -> Response:
        """Write a new edition."""
        briefing = self.briefing(id)
        briefings.refresh(briefing)
        return self.respond(briefing)


class OneEdition(BriefingView):
    @extend_schema(responses=shapes.EditionSerializer)
    def get(self, request: Request, project: str, id: int) -> Response:
        """An edition, without the lines that have since been removed or marked false."""
        return Response(Reading(self.edition(id)).as_json())


class Save(BriefingView):
    @extend_schema(request=shapes.SavingSerializer, responses={201: shapes.BriefingSerializer})
    def post(self, request: Request, project: str, id: int) -> Response:
        """Keep this edition as the first of a saved briefing."""
        briefing = briefings.save(self.edition(id), **self.body(shapes.SavingSerializer))
        return self.respond(briefing, done=201)


document_schema = extend_schema(
    parameters=[shapes.DocumentSerializer],
    responses={
        (200, each.content_type): OpenApiTypes.BINARY for each in documents.FORMATS.values()
    },
)


def download(outline: documents.Outline, format: documents.Format, file_name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file_name)}
    return HttpResponse(format.write(outline), format.content_type, headers=headers)


class Document(BriefingView):
    @document_schema
    def get(self, request: Request, project: str, id: int) -> HttpResponse:
        """Download an edition as a document."""
        asked = self.query(shapes.DocumentSerializer)
        reading = Reading(self.edition(id), masked=not asked["personal"])
        format = documents.FORMATS[asked["format"]]
        name = documents.file_name(reading, format.suffix)
        return download(documents.outline(reading), format, name)


class SubEventPosts(ProjectView):
    @extend_schema(responses=shapes.PostSerializer(many=True))
    def get(self, request: Request, project: str, id: int) -> Response:
        """A sub-event's most reposted posts."""
        found = get_object_or_404(SubEvent, section__edition__briefing__project=self.project, pk=id)
        return Response(shapes.PostSerializer(posts_of(found), many=True).data)


class Marks(ProjectView):
    writes = Role.REVIEWER

    @extend_schema(responses=shapes.MarkSerializer(many=True))
    def get(self, request: Request, project: str) -> Response:
        """The posts that someone has pinned, removed or judged."""
        marked = self.project.marks.exclude(placement="", truth="").select_related("post")
        return Response(shapes.MarkSerializer(marked.order_by("-updated_at"), many=True).data)

    @extend_schema(request=shapes.MarkingSerializer, responses=shapes.MarkSerializer)
    def post(self, request: Request, project: str) -> Response:
        """Pin, remove, judge or correct a post and its reposts, in every briefing."""
        fields = self.body(shapes.MarkingSerializer)
        post = access.post(self.project, fields.pop("post"))
        corrected = classes.named(self.project, fields.pop("labels", ()))
        mark = marks.mark(self.member, post, classes=corrected, **fields)
        return Response(shapes.MarkSerializer(mark).data)
