"""The one thing that a person should do next in a project."""

from typing import NamedTuple

from annotation.models import Member, Role
from jobs.english import counted
from learning.learners import LEARNERS
from learning.models import ModelVersion

WORTH_A_TRAINING = 50  # labels


class Step(NamedTuple):
    heading: str
    reason: str
    route: str = ""  # where it is done; blank if someone else has to act
    action: str = ""


def next_step(member: Member, live: ModelVersion | None, busy: set[str], enough: bool) -> Step:
    """`busy` has the kinds of job under way. `enough`: more labels have stopped paying."""
    return _to_set_up(member, busy) or _to_check(member, live, busy) or _to_go_on(member, enough)


def _to_set_up(member: Member, busy: set[str]) -> Step | None:
    project = member.project
    if not project.tally.posts and "import" in busy:
        return Step("The first posts are on their way", "They will show here in a moment.")
    if project.tally.posts and len(project.active_classes()) >= 2:
        return None
    if not project.tally.posts and project.retention_days and project.tombstones.exists():
        reason = f"This project keeps a post for {counted(project.retention_days, 'day')}."
        upload = ("files", "Upload posts") if member.may(Role.MANAGER) else ()
        return Step("Every post has been deleted", reason, *upload)
    if not member.may(Role.MANAGER):
        return Step("Nothing to do yet", "A manager is still adding the posts and the classes.")
    if not project.tally.posts:
        reason = "Upload a spreadsheet, or another tool’s export, with or without labels."
        return Step("Add the event’s posts", reason, "files", "Upload posts")
    reason = "Posts are sorted into classes, and it takes at least two."
    return Step("Say what you are looking for", reason, "classes", "Add classes")


def _to_check(member: Member, live: ModelVersion | None, busy: set[str]) -> Step | None:
    project = member.project
    explained = live is not None and LEARNERS[live.kind].explains
    ready = project.tally.labels >= WORTH_A_TRAINING and not busy & {"train", "adopt"}
    if member.may(Role.MANAGER) and ready and not explained:
        reason = "There are labels enough for FAC-BERT, which shows the words behind its answers."
        return Step("Train the main model", reason, "train", "Train it")
    if member.may(Role.REVIEWER):
        flagged = project.flags.filter(resolved=False).exists()
        if flagged or project.labels.filter(disputed=True).exists():
            reason = "Someone flagged them." if flagged else "People gave them different classes."
            return Step("Some posts need your ruling", reason, "review", "Review them")
    return None


def _to_go_on(member: Member, enough: bool) -> Step:
    tally = member.project.tally
    briefing = "See what the posts say so far, in a few lines."
    if not member.may(Role.ANNOTATOR):
        return Step("Read the latest briefing", briefing, "briefings", "Open the briefings")
    if tally.labels >= tally.wordings:
        return Step("Every post is labelled", briefing, "briefings", "Open the briefings")
    if enough:
        heading = "More labels have stopped paying"
        return Step(heading, briefing, "briefings", "Open the briefings")
    if tally.labels < WORTH_A_TRAINING:
        reason = "Tocsin starts with posts from every class, and learns from each of your answers."
        return Step("Label the first posts", reason, "annotate", "Start annotating")
    reason = "The posts that will teach the model most are at the head of the queue."
    return Step("Keep labelling", reason, "annotate", "Annotate")
