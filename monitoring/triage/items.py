"""An item of the triage feed: one distinct text, with all that is known of it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from annotation import classes, priorities, reposts
from annotation.api.shapes import fields_json
from annotation.models import Mention, Post, Project
from annotation.places import lookup
from learning import listing, predictions
from monitoring.models.triage import Handling
from monitoring.places.exporting import mention_json
from monitoring.triage.urgency import Scale


@dataclass(frozen=True)
class Item(listing.Row):
    """Its post is the first with that text. If it is `hidden`, it has no urgency either."""

    reposts: int
    urgency: float | None
    alert: bool
    handling: Handling | None
    mentions: Sequence[Mention]

    @property
    def classes(self) -> tuple[int, ...]:
        source = self.label or self.prediction
        return source.classes if source else ()

    @property
    def narrowest(self) -> list[Mention]:
        """Its mentions, without the areas that another of them lies in."""
        around = {code for each in self.mentions if each.place for code in each.place.codes[:-1]}
        return [each for each in self.mentions if not (each.place and each.place.code in around)]

    @property
    def given_priority(self) -> str:
        return self.label.priority if self.label else ""

    @property
    def priority(self) -> str:
        score = self.prediction.priority if self.prediction else None
        return self.given_priority or ("" if score is None else priorities.nearest(score))


def scale_of(project: Project) -> Scale:
    active = project.active_classes()
    irrelevant = classes.irrelevant(active)
    actionable = frozenset(each.pk for each in active if each.actionable)
    return Scale(
        project.priorities, project.multi_label, actionable, irrelevant.pk if irrelevant else None
    )


def of(
    project: Project, scale: Scale, wording_ids: Sequence[int], hidden: Collection[int] = ()
) -> list[Item]:
    """In the order given, in a fixed number of queries."""
    groups = reposts.groups(project, wording_ids)
    posts = (
        Post.objects.select_related("wording__label", "wording__prediction")
        .select_related("wording__handling__by", "wording__handling__lesson")
        .prefetch_related("wording__prediction__version")
        .in_bulk([each.first for each in groups.values()])
    )
    items, named = [], lookup.of_wordings(wording_ids)
    for pk in wording_ids:
        # A source may have deleted it meanwhile.
        if (group := groups.get(pk)) is None or (post := posts.get(group.first)) is None:
            continue
        label, read, handling = (
            getattr(post.wording, name, None) for name in ("label", "prediction", "handling")
        )
        urgency = scale.urgency(
            label and label.priority,
            label and label.classes,
            read and read.priority,
            read and read.scores,
        )
        alert, others = urgency >= project.alert_level, group.posts - 1
        if pk in hidden:
            items.append(Item(post, None, None, True, others, None, alert, handling, named[pk]))
        else:
            items.append(
                Item(post, label, read, False, others, urgency, alert, handling, named[pk])
            )
    return items


def as_json(item: Item, project: Project, names: dict[int, str]) -> dict[str, Any]:
    """For the API and the webhook alike."""
    post, handling = item.post, item.handling
    return fields_json(post) | {
        "reposts": item.reposts,
        "urgency": item.urgency,
        "alert": item.alert,
        "labels": list(dict.fromkeys(names[pk] for pk in item.classes)),
        "labelled": item.label is not None,
        "priority": item.priority,
        "rationales": item.spans,
        "places": [mention_json(each) for each in item.mentions],
        "prediction": item.prediction
        and predictions.as_json(item.prediction, post.text, names, project.multi_label),
        "state": handling.state if handling else "open",
        "handling": handling
        and {
            "by": handling.by.username,
            "at": handling.at,
            "reason": handling.reason,
            "taught": handling.lesson_id is not None,
        },
    }
