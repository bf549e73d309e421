"""What other pages show of places: `{% load places %}`. Without a gazetteer, they show nothing."""

from typing import Any

from django import template
from django.template import RequestContext

from annotation.models import PlaceCorrection, Post
from annotation.places import lookup
from monitoring.places.counts import Row

register = template.Library()


@register.inclusion_tag("frontend/parts/place_filter.html", takes_context=True)
def place_filter(context: RequestContext) -> dict[str, Any]:
    """A filter's field. It reads a code in the query string as the place's name."""
    project, typed = context["project"], context.request.GET.get("place", "")
    shown = bool(typed or lookup.gazetteer(project))
    return {"project": project, "shown": shown, "typed": lookup.readable(project, typed)}


@register.inclusion_tag("frontend/parts/post_places.html", takes_context=True)
def post_places(context: RequestContext, post: Post) -> dict[str, Any]:
    project = context["project"]
    if not (gazetteer := lookup.gazetteer(project)):
        return {}
    found = lookup.of_wordings([post.wording_id])[post.wording_id]
    own = {each.key: each for each in PlaceCorrection.objects.filter(wording=post.wording_id)}
    return {
        **{name: context[name] for name in ("project", "member")},
        "post": post,
        "gazetteer": gazetteer,
        "unread": post.wording_id > gazetteer.last_wording,
        "mentions": [
            (each, lookup.called(project, [each.key]), own.get(each.key)) for each in found
        ],
        "dropped": [each for each in own.values() if not each.code],
    }


@register.filter
def shares(row: Row) -> list[tuple[Any, int, float, float]]:
    """For a stacked bar: each class with its posts, and its start and width in per cent."""
    found, start = [], 0.0
    for post_class, count in row.classes.most_common():
        width = 100 * count / row.classes.total()
        found.append((post_class, count, round(start, 2), round(width, 2)))
        start += width
    return found
