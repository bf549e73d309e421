from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, search
from annotation.api.access import ProjectView
from annotation.api.jobs import JobSerializer
from annotation.models import Member, PlaceCorrection, Role
from annotation.places import corrections, gazetteers, lookup, mentions, suggesting
from jobs import service as jobs
from monitoring.places import counts, exporting, serializers


def counted(member: Member, fields: dict[str, Any], most: int | None) -> counts.Counts:
    """What the fields of a `CountsQuerySerializer` ask for, as far as this person may see it."""
    wanted = serializers.asked(fields, member.project.zone)
    return counts.of(member.project, wanted, most, set(search.awaited_from(member)))


def correct(member: Member, fields: dict[str, Any]) -> PlaceCorrection:
    """Do what the fields of a `CorrectingSerializer` ask for."""
    post = access.post(member.project, fields["post"]) if fields["post"] else None
    return corrections.correct(member, fields["name"], fields["place"], post)


class Counts(ProjectView):
    @extend_schema(
        parameters=[serializers.CountsQuerySerializer], responses=serializers.CountsSerializer
    )
    def get(self, request: Request, project: str) -> Response:
        """Posts by place and class, among the newest 50,000 of the window."""
        fields = self.query(serializers.CountsQuerySerializer)
        return Response(exporting.as_json(counted(self.member, fields, counts.MOST_POSTS)))


class Download(ProjectView):
    @extend_schema(
        parameters=[serializers.PlacesExportSerializer],
        responses={(200, "*/*"): OpenApiTypes.ANY},
    )
    def get(self, request: Request, project: str) -> HttpResponse:
        """The counts over every post of the window, as GeoJSON or as CSV with HXL tags."""
        fields = self.query(serializers.PlacesExportSerializer)
        suffix = fields.pop("format")
        form = exporting.FORMATS[suffix]
        disposition = content_disposition_header(True, f"{self.project.slug}-places.{suffix}")
        return HttpResponse(
            form.write(self.project, counted(self.member, fields, None)),
            content_type=form.media_type,
            headers={"Content-Disposition": disposition},
        )


class OneGazetteer(ProjectView):
    serializer_class = serializers.GazetteerSerializer

    def get(self, request: Request, project: str) -> Response:
        """The gazetteer in use or, once a worker has looked, the area that the posts suggest."""
        found = lookup.gazetteer(self.project)
        suggestion = None if found else suggesting.ask(self.project)
        state = {
            "title": found and found.title,
            "credit": found.credit if found else "",
            "places": self.project.places.count(),
            "reading": bool(found and mentions.unread(found).exists()),
            "suggested_area": suggestion.result.get("areas", "") if suggestion else "",
            "job": jobs.latest("gazetteer", self.project.pk),
        }
        return Response(serializers.GazetteerSerializer(state).data)

    @extend_schema(request=serializers.GazetteerChoiceSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Have a new gazetteer loaded. If its job fails, the old one stays."""
        fields = self.body(serializers.GazetteerChoiceSerializer)
        job = gazetteers.request(self.project, fields["area"], fields["file"])
        return Response(JobSerializer(job).data, status=202)

    def delete(self, request: Request, project: str) -> Response:
        """Remove the gazetteer. Corrections are kept for the next one."""
        gazetteers.remove(self.project)
        return Response(status=204)


class Names(ProjectView):
    @extend_schema(
        parameters=[serializers.NameQuerySerializer],
        responses=serializers.PlaceSerializer(many=True),
    )
    def get(self, request: Request, project: str) -> Response:
        """The gazetteer's places with a name that starts so."""
        found = lookup.starting(self.project, self.query(serializers.NameQuerySerializer)["name"])
        return Response([exporting.place_json(each) for each in found])


class Mentions(ProjectView):
    @extend_schema(
        parameters=[serializers.PostQuerySerializer],
        responses=serializers.MentionSerializer(many=True),
    )
    def get(self, request: Request, project: str) -> Response:
        """The places that a post names."""
        post = access.post(self.project, self.query(serializers.PostQuerySerializer)["post"])
        found = lookup.of_wordings([post.wording_id])[post.wording_id]
        return Response([exporting.mention_json(each) for each in found])


class Corrections(ProjectView):
    writes = Role.ANNOTATOR

    @extend_schema(responses=serializers.PlaceCorrectionSerializer(many=True))
    def get(self, request: Request, project: str) -> Response:
        """The names that are settled for every post."""
        settled = corrections.everywhere(self.project)
        return Response(serializers.PlaceCorrectionSerializer(settled, many=True).data)

    @extend_schema(
        request=serializers.CorrectingSerializer,
        responses={201: serializers.PlaceCorrectionSerializer},
    )
    def post(self, request: Request, project: str) -> Response:
        """Say what a name means in a post and its reposts or, as a reviewer, everywhere."""
        made = correct(self.member, self.body(serializers.CorrectingSerializer))
        return Response(serializers.PlaceCorrectionSerializer(made).data, status=201)


class OneCorrection(ProjectView):
    writes = Role.ANNOTATOR

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project: str, id: int) -> Response:
        """Withdraw a correction."""
        corrections.withdraw(self.member, get_object_or_404(self.project.place_corrections, pk=id))
        return Response(status=204)


urlpatterns = [
    path("places/", Counts.as_view()),
    path("places/export/", Download.as_view(), name="places-export"),
    path("places/gazetteer/", OneGazetteer.as_view()),
    path("places/names/", Names.as_view()),
    path("places/mentions/", Mentions.as_view()),
    path("places/corrections/", Corrections.as_view()),
    path("places/corrections/<int:id>/", OneCorrection.as_view()),
]
