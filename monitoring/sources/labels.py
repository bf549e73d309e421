"""The labels that come with live posts. Nobody is there to be asked, so they change no setting."""

from annotation import classes
from annotation.models import Project
from annotation.names import name_key
from annotation.records import Record
from jobs.problem import Problem


class Check:
    """Refuses a post whose labels the project has no room for. A new name makes a class."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.known = set(classes.by_name(project))
        self.room = classes.MOST_CLASSES - len(project.active_classes())

    def __call__(self, record: Record) -> Record:
        if not self.project.multi_label and any(len(each.labels) > 1 for each in record.answers):
            raise Problem(
                f"It has several classes, and a post in {self.project} has one. Allow several in "
                "the project's settings."
            )
        new = {name_key(name) for each in record.answers for name in each.labels} - self.known
        if len(new) > max(self.room, 0):
            raise Problem(f"Its label would bring the project over {classes.MOST_CLASSES} classes.")
        self.known, self.room = self.known | new, self.room - len(new)
        return record
