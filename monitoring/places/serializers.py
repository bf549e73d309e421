"""What the API for places and its page take, and what the API answers."""

from datetime import tzinfo
from typing import Any

from rest_framework import serializers

from annotation.api import filters
from annotation.api.jobs import JobSerializer
from annotation.models import PlaceCorrection
from annotation.places import lookup
from monitoring.places import counts, exporting


class CountsQuerySerializer(serializers.Serializer):
    place = filters.optional(lookup.HELP)
    label = filters.optional("The class that people gave, or else the model.")  # type: ignore[assignment]
    level = serializers.IntegerField(
        default=None,
        allow_null=True,
        min_value=0,
        max_value=5,
        help_text="Add up to the areas of this administrative level.",
    )
    since = filters.optional(filters.SINCE)
    until = filters.optional("Up to this time, or to the end of this date.")


def asked(fields: dict[str, Any], zone: tzinfo) -> counts.Filter:
    return counts.Filter(**filters.in_zone(fields, zone))


class PlacesExportSerializer(CountsQuerySerializer):
    format = serializers.ChoiceField(list(exporting.FORMATS), default="geojson")


class GazetteerChoiceSerializer(serializers.Serializer):
    area = filters.optional("Countries, states or provinces from GeoNames, with commas between.")
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        default=list,
        help_text="Or CSV, Excel or GeoJSON files.",
    )


class CorrectingSerializer(serializers.Serializer):
    name = filters.optional("As it is written. Leave it out to add a place to a post.")
    place = filters.optional("The name or code of the place that it means. Blank: it is no place.")
    post = serializers.CharField(
        default="", allow_blank=True, trim_whitespace=False, help_text="Blank: in every post."
    )


class NameQuerySerializer(serializers.Serializer):
    name = serializers.CharField(max_length=300, help_text="How a place's name starts.")


class PostQuerySerializer(serializers.Serializer):
    post = serializers.CharField(trim_whitespace=False, help_text="The post's id.")


class PlaceCorrectionSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="written")
    place = serializers.CharField(source="code", help_text="A code. Blank: it is no place.")
    everywhere = serializers.SerializerMethodField()
    by = serializers.CharField(source="by.username", default=None, allow_null=True)

    class Meta:
        model = PlaceCorrection
        fields = ["id", "name", "place", "everywhere", "by", "at"]

    def get_everywhere(self, correction: PlaceCorrection) -> bool:
        return correction.wording_id is None


class GazetteerSerializer(serializers.Serializer):
    title = serializers.CharField(allow_null=True, help_text="Null until there is a gazetteer.")
    credit = serializers.CharField()
    places = serializers.IntegerField()
    reading = serializers.BooleanField(help_text="Some posts have yet to be read for places.")
    suggested_area = serializers.CharField(help_text="From the posts, while there is no gazetteer.")
    job = JobSerializer(allow_null=True, help_text="The latest that loaded one.")


# The rest only describe answers in the schema.


class PlaceSerializer(serializers.Serializer):
    code = serializers.CharField()
    name = serializers.CharField()
    area = serializers.CharField(help_text="The name of the area that it lies in.")
    level = serializers.IntegerField(allow_null=True, help_text="Null for a town or a site.")
    latitude = serializers.FloatField(allow_null=True)
    longitude = serializers.FloatField(allow_null=True)


class MentionSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="As the post writes it.")
    basis = serializers.CharField(help_text="name, context, ambiguous, settled or corrected.")
    place = PlaceSerializer(allow_null=True, help_text="Null while it is ambiguous.")


class PlaceCountSerializer(PlaceSerializer):
    posts = serializers.IntegerField(help_text="Those that name it, or a place in it.")
    texts = serializers.IntegerField(help_text="The same, without reposts.")
    named = serializers.IntegerField(help_text="The posts that name the place itself.")
    labels = serializers.DictField(child=serializers.IntegerField(), help_text="Posts, by class.")


class AmbiguousSerializer(serializers.Serializer):
    name = serializers.CharField()
    posts = serializers.IntegerField()


class CountsSerializer(serializers.Serializer):
    places = PlaceCountSerializer(many=True)
    ambiguous = AmbiguousSerializer(many=True)
    considered = serializers.IntegerField()
    placed = serializers.IntegerField(help_text="Of those posts, how many name a place.")
    complete = serializers.BooleanField(help_text="False if only the newest posts were counted.")
    credit = serializers.CharField()
