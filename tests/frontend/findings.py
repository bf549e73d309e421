"""An assessment as its job would have stored it."""

from dataclasses import asdict

from annotation import classes
from learning.models import Findings
from learning.plateau import Curve, Point, Verdict


def note(project, state="paying", post="p0"):
    """A curve with this verdict, and the claim that the post is not damage but needs."""
    damage, needs = classes.named(project, ["damage", "needs"])
    points = [Point(labels, f1, f1 - 0.1, f1 + 0.1) for labels, f1 in [(10, 0.5), (30, 0.8)]]
    wording = project.posts.get(external_id=post).wording_id
    Findings.objects.create(
        project=project,
        revision=project.tally.revision,
        curve=asdict(Curve(points, posts=12, cross_validated=False)),
        verdict=asdict(Verdict(state, "The curve has spoken.")),
        mistakes=[
            {"wording": wording, "classes": [damage.pk], "suggested": [needs.pk], "confidence": 0.9}
        ],
    )
