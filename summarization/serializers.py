"""What the API takes and gives. The page reads its form through the same ones."""

from rest_framework import serializers

from annotation.api import filters
from annotation.api.jobs import JobSerializer
from annotation.api.shapes import names_field, spans_field
from annotation.models import Post
from annotation.places import lookup
from summarization import briefings, documents, recipes
from summarization.models import Briefing, Mark
from summarization.summarizers import methods


def _time(note: str) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, max_length=40, help_text=note)


class RecipeSerializer(serializers.Serializer):
    view = serializers.ChoiceField(list(recipes.VIEWS), default="overall")
    method = serializers.ChoiceField(list(methods.METHODS), default=methods.DEFAULT)
    words = serializers.IntegerField(
        default=None,
        allow_null=True,
        min_value=1,
        max_value=recipes.MOST_WORDS,
        help_text="The limit. In the `classes` view it is for each class.",
    )
    labels = names_field(default=list, help_text="Default: the classes that are in briefings.")
    weights = serializers.DictField(
        child=serializers.FloatField(), default=dict, help_text="By class name. 0 leaves it out."
    )
    minimum = serializers.IntegerField(
        default=0, min_value=0, max_value=100, help_text="Posts of each class, in `overall`."
    )
    since = _time("ISO 8601. Without an offset it is in the project's time zone.")
    until = _time("Up to this time, or to the end of this date.")
    hours = serializers.IntegerField(
        default=None,
        allow_null=True,
        min_value=1,
        max_value=recipes.MOST_HOURS,
        help_text="The window's length, back from `until` or else from the newest post.",
    )
    question = serializers.CharField(
        default="", allow_blank=True, max_length=100, help_text="A standing question's slug."
    )
    place = filters.optional(lookup.HELP)
    only_new = serializers.BooleanField(default=False, help_text="Since the last saved briefing.")


class SavingSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=briefings.LONGEST_NAME)
    every_minutes = serializers.ChoiceField(list(briefings.INTERVALS), default=0)
    after_training = serializers.BooleanField(default=False)


class DocumentSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(documents.FORMATS), default="markdown")
    personal = serializers.BooleanField(default=False, help_text="Keep handles and phone numbers.")


class MarkingSerializer(serializers.Serializer):
    post = serializers.CharField(help_text="The post's id.", trim_whitespace=False)
    placement = serializers.ChoiceField(Mark.Placement.choices, required=False, allow_blank=True)
    truth = serializers.ChoiceField(Mark.Truth.choices, required=False, allow_blank=True)
    labels = names_field(required=False, help_text="Its right classes, which become its label.")


class MarkSerializer(serializers.ModelSerializer):
    post = serializers.CharField(source="post.external_id")

    class Meta:
        model = Mark
        fields = ["post", "placement", "truth", "updated_at"]


class PostSerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="external_id")

    class Meta:
        model = Post
        fields = ["id", "text", "created_at", "author"]
        ref_name = "SubEventPost"


class SavedSerializer(serializers.ModelSerializer):
    recipe = serializers.DictField(source="recipe_fields")
    editions: serializers.Field = serializers.PrimaryKeyRelatedField(many=True, read_only=True)

    class Meta:
        model = Briefing
        fields = ["id", "name", "recipe", "every_minutes", "after_training", "due_at", "editions"]
        ref_name = "SavedBriefing"


# The rest only describe `Reading.as_json` in the schema.


class EarlierSerializer(serializers.Serializer):
    measure = serializers.CharField()
    value = serializers.IntegerField()
    post = serializers.CharField()
    created_at = serializers.DateTimeField()


class LineSerializer(serializers.Serializer):
    """A post in Tocsin's JSONL, with its metadata."""

    id = serializers.CharField()
    text = serializers.CharField()
    created_at = serializers.DateTimeField(required=False)
    author = serializers.CharField(required=False)
    label = serializers.CharField(required=False)  # type: ignore[assignment]
    labels = names_field(required=False)
    rationales = spans_field(required=False)
    confirmed = serializers.BooleanField(help_text="A person gave it its class, not the model.")
    truth = serializers.CharField(help_text="verified, rumour or unverified.")
    pinned = serializers.BooleanField()
    reposts = serializers.IntegerField()
    new = serializers.BooleanField(help_text="Since the last saved briefing.")
    history = EarlierSerializer(many=True, help_text="Earlier values of its totals.")


class SubEventSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    weight = serializers.FloatField()
    posts = serializers.IntegerField()
    trend = serializers.ListField(child=serializers.IntegerField())


class SectionSerializer(serializers.Serializer):
    label = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    start = serializers.DateTimeField(allow_null=True)
    end = serializers.DateTimeField(allow_null=True)
    considered = serializers.IntegerField()
    post_ids = names_field()
    sub_events = SubEventSerializer(many=True)


class EditionSerializer(serializers.Serializer):
    posts = LineSerializer(many=True)
    sections = SectionSerializer(many=True)
    edition = serializers.IntegerField()
    written_at = serializers.DateTimeField()
    since = serializers.DateTimeField(allow_null=True)
    until = serializers.DateTimeField(allow_null=True)
    considered = serializers.IntegerField(help_text="How many posts it was chosen from.")
    words = serializers.IntegerField()
    model = serializers.CharField()
    gap = serializers.FloatField(help_text="How much better a choice might be. 0: proven best.")
    notes = names_field()
    caution = serializers.CharField()


class BriefingSerializer(SavedSerializer):
    job = JobSerializer(allow_null=True)
    latest = EditionSerializer(allow_null=True)

    class Meta(SavedSerializer.Meta):
        fields = [*SavedSerializer.Meta.fields, "job", "latest"]
        ref_name = "Briefing"
