from annotation.models.accounts import ApiToken, Attempts, Identity, Invitation, SignInLink
from annotation.models.opinions import Annotation, Flag, Label, QueueItem
from annotation.models.places import Gazetteer, Mention, Place, PlaceCorrection, PlaceName
from annotation.models.posts import Import, Post, Sign, Split, Tombstone, Wording
from annotation.models.projects import Member, PostClass, Project, Role, Tally

__all__ = [
    "Annotation",
    "ApiToken",
    "Attempts",
    "Flag",
    "Gazetteer",
    "Identity",
    "Import",
    "Invitation",
    "Label",
    "Member",
    "Mention",
    "Place",
    "PlaceCorrection",
    "PlaceName",
    "Post",
    "PostClass",
    "Project",
    "QueueItem",
    "Role",
    "Sign",
    "SignInLink",
    "Split",
    "Tally",
    "Tombstone",
    "Wording",
]
