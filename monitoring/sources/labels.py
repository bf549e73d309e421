"""The labels that come with live posts. Nobody is there to be asked, so they change no setting."""

from collections.abc import Callable
from dataclasses import replace

from annotation import classes
from annotation.models import Project
from annotation.names import name_key
from annotation.records import Answer, Record

UNKNOWN = (
    "These posts are stored without their labels, which name no class of the project. Add the "
    "class and send them again, if it should be one."
)
SEVERAL = (
    "These posts are stored without their labels: they have several, and a post here has one. "
    "Allow several in the project's settings, and send them again."
)


class Check:
    """Takes from a post the labels that the project has no room for. The post is always kept."""

    def __init__(self, project: Project, note: Callable[[str, str], None]) -> None:
        self.multi_label, self.note = project.multi_label, note
        self.known = classes.by_name(project).keys()

    def __call__(self, record: Record) -> Record:
        return replace(
            record, answers=[each for each in record.answers if self._fits(record, each)]
        )

    def _fits(self, record: Record, answer: Answer) -> bool:
        if unknown := [name for name in answer.labels if name_key(name) not in self.known]:
            self.note(UNKNOWN, f"“{unknown[0]}”, on id {record.id}")
        elif len(answer.labels) > 1 and not self.multi_label:
            self.note(SEVERAL, f"id {record.id}")
        else:
            return True
        return False
