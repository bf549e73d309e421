"""How pages name a briefing's edition, and find their way back to it."""

from django.urls import reverse
from django.utils.http import urlencode

from monitoring.questions import questions
from summarization.models import Edition
from summarization.reading import Reading


def heading(edition: Edition) -> str:
    """Its standing question, if it has one, and its window."""
    slug, window = edition.recipe.question, Reading(edition).window
    if not slug:
        return window
    names = {each.slug: each.query.name for each in questions.every(edition.briefing.project)}
    return f"{names.get(slug, slug)} · {window}"


def address(edition: Edition) -> str:
    """A saved briefing's page, or else the form with all that was asked for."""
    briefing, recipe = edition.briefing, edition.recipe
    project = briefing.project
    if briefing.name:
        return f"{reverse('briefing', args=[project.slug, briefing.pk])}?edition={edition.pk}"
    asked = {
        **{name: value for name, value in vars(recipe).items() if value},
        **{f"weight-{pk}": f"{weight:g}" for pk, weight in recipe.weights.items()},
        "label": [each.name for each in project.classes.filter(pk__in=recipe.classes)],
    }
    query = {name: value for name, value in asked.items() if name not in ("classes", "weights")}
    return f"{reverse('briefings', args=[project.slug])}?{urlencode(query, doseq=True)}"
