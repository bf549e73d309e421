from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import language_mix, languages, readers
from annotation.api.access import ProjectView
from annotation.api.team import languages_field
from annotation.models import Role
from learning import choices, fluency


class LanguageSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="`und` is unknown.")
    name = serializers.CharField()
    texts = serializers.IntegerField(help_text="Reposts count once.")


class LanguagesSerializer(serializers.Serializer):
    languages = LanguageSerializer(many=True, read_only=True)
    encoder = serializers.CharField(read_only=True)
    why = serializers.CharField(read_only=True)
    warning = serializers.CharField(read_only=True, help_text="Of languages that it lacks.")
    read = languages_field(help_text="Those that you read, by name or code. None: any language.")


class Languages(ProjectView):
    serializer_class = LanguagesSerializer
    writes = Role.ANNOTATOR

    @extend_schema(operation_id="languages_retrieve")
    def get(self, request: Request, project: str) -> Response:
        """The posts' languages, the encoder that they lead to, and which of them you read."""
        encoder, counts = choices.encoder(self.project), language_mix.counts(self.project)
        rows = [
            {"code": code or languages.UNDETERMINED, "name": languages.name(code), "texts": count}
            for code, count in counts.items()
        ]
        return Response(
            {
                "languages": rows,
                "encoder": encoder,
                "why": fluency.why(self.project),
                "warning": fluency.warning(encoder, counts),
                "read": self.member.languages,
            }
        )

    def put(self, request: Request, project: str) -> Response:
        """Say which languages you read. The queue then gives you posts in no other."""
        readers.declare(self.member, self.body(LanguagesSerializer)["read"])
        return self.get(request, project)
