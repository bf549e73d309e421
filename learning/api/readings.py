from dataclasses import asdict
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import classes, words
from annotation.api.access import ProjectView
from annotation.api.shapes import PieceSerializer, names_field, spans_field
from annotation.models import Role, Split
from learning import evaluation, fluency, phrases, predictions, review, serving

MOST_TEXTS = 500


class VersionChoice(serializers.Serializer):
    version = serializers.IntegerField(
        default=None, min_value=1, max_value=2**31 - 1, help_text="Default: the live one."
    )


class TextsSerializer(VersionChoice):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=review.LONGEST_TRIED, trim_whitespace=False),
        max_length=MOST_TEXTS,
    )


class ProbeSerializer(VersionChoice):
    text = serializers.CharField(trim_whitespace=False)
    masked = spans_field(default=list)


class ReviewSerializer(VersionChoice):
    predicted = serializers.CharField(default=None, help_text="The class that the model gives.")
    label = serializers.CharField(default=None, help_text="The class that people gave.")  # type: ignore[assignment]
    show = serializers.ChoiceField(list(review.SHOWS), default="all")
    min_confidence = serializers.FloatField(default=None, min_value=0, max_value=1)
    max_confidence = serializers.FloatField(default=None, min_value=0, max_value=1)
    split = serializers.ChoiceField(Split.choices, default="")
    phrase = serializers.CharField(default="", allow_blank=True)
    order = serializers.ChoiceField(list(review.ORDERS), default="newest")
    page = serializers.IntegerField(default=1, min_value=1, max_value=100_000)


class PredictionSerializer(serializers.Serializer):
    label = serializers.CharField(required=False)  # type: ignore[assignment]
    labels = names_field(required=False, help_text="In place of `label`, if a post has several.")
    scores = serializers.DictField(child=serializers.FloatField())
    priority_score = serializers.FloatField(required=False, help_text="From 0 to 1.")
    rationales = spans_field()
    attention = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="[start, end, weight] for each word.",
    )
    model = serializers.IntegerField(help_text="The version's number.")


class WarnedSerializer(PredictionSerializer):
    warning = serializers.CharField(required=False, help_text="If the model lacks its language.")


class ProbedSerializer(PredictionSerializer):
    pieces = PieceSerializer(many=True)


class RowSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    copies = serializers.IntegerField()
    labels = names_field(help_text="What people gave.")
    rationales = spans_field()
    prediction = PredictionSerializer()


class RowsSerializer(serializers.Serializer):
    posts = RowSerializer(many=True)
    has_more = serializers.BooleanField()


class ReadingView(ProjectView):
    reads = writes = Role.REVIEWER

    def served(self, fields: dict[str, Any]) -> serving.Served:
        return serving.numbered_or_live(self.project, fields.pop("version"))


class Predict(ReadingView):
    @extend_schema(request=TextsSerializer, responses=WarnedSerializer(many=True))
    def post(self, request: Request, project: str) -> Response:
        """A prediction for each text, in order. Nothing is stored."""
        fields = self.body(TextsSerializer)
        served, texts = self.served(fields), fields["texts"]
        made = list(predictions.for_texts(served, texts))
        for text, prediction in zip(texts, made, strict=True):
            if warning := fluency.warning_for(served.version.settings["encoder"], [text]):
                prediction["warning"] = warning
        return Response(made)


class Probe(ReadingView):
    @extend_schema(request=ProbeSerializer, responses=ProbedSerializer)
    def post(self, request: Request, project: str) -> Response:
        """The prediction for one text, with the words under the `masked` spans hidden."""
        fields = self.body(ProbeSerializer)
        text = fields["text"]
        prediction = review.probe(self.served(fields), text, fields["masked"] or ())
        names = classes.names(self.project)
        body = predictions.as_json(prediction, text, names, self.project.multi_label)
        return Response(body | {"pieces": PieceSerializer(words.pieces(text), many=True).data})


class Attention(ReadingView):
    @extend_schema(parameters=[ReviewSerializer], responses=RowsSerializer)
    def get(self, request: Request, project: str) -> Response:
        """Distinct posts with their attention maps, beside what people said."""
        fields = self.query(ReviewSerializer)
        served, number = self.served(fields), fields.pop("page")
        for name in ("predicted", "label"):
            fields[name] = fields[name] and classes.named(self.project, [fields[name]])[0]
        page = review.page(served, review.Filter(**fields), number)
        names, multi_label = classes.names(self.project), self.project.multi_label
        posts = [
            {
                "id": row.post.external_id,
                "text": row.post.text,
                "copies": row.copies,
                "labels": [names[pk] for pk in row.label.classes] if row.label else [],
                "rationales": row.human_spans,
                "prediction": predictions.as_json(
                    row.prediction, row.post.text, names, multi_label
                ),
            }
            for row in page.rows
        ]
        return Response({"posts": posts, "has_more": page.has_more})


class Phrases(ReadingView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, project: str) -> Response:
        """For each class, the phrases that the live model leans on."""
        names, found = classes.names(self.project), phrases.of_model(serving.live(self.project))
        return Response({names[pk]: list(map(asdict, each)) for pk, each in found.items()})


class Evaluation(ReadingView):
    @extend_schema(parameters=[VersionChoice], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, project: str) -> Response:
        """Scores on today's test posts, as `tocsin evaluate --json` gives them."""
        return Response(evaluation.on_test_posts(self.served(self.query(VersionChoice))))
