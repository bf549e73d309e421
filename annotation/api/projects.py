from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, classes, projects
from annotation.api.access import ProjectView, View
from annotation.models import PostClass, Project, Tally
from annotation.schemes import SCHEMES, Entry


class ClassSerializer(serializers.ModelSerializer):
    title = serializers.CharField(read_only=True)

    class Meta:
        model = PostClass
        fields = [
            *["id", "name", "title", "description", "keywords", "examples", "position"],
            *["needs_rationale", "actionable", "in_briefings", "retired", "merged_into"],
        ]
        read_only_fields = ["merged_into"]


class TallySerializer(serializers.ModelSerializer):
    class Meta:
        model = Tally
        fields = ["posts", "wordings", "labels", "rationales"]


class ProjectSerializer(serializers.ModelSerializer):
    slug = serializers.CharField(read_only=True)  # its pattern would allow only ASCII in a schema
    counts = TallySerializer(source="tally", read_only=True)
    classes = serializers.SerializerMethodField()

    class Meta:
        model = Project
        exclude = ["id", "deleting"]
        read_only_fields = ["slug", "created_at"]

    @extend_schema_field(ClassSerializer(many=True))
    def get_classes(self, project: Project) -> Any:
        return ClassSerializer(project.active_classes(), many=True).data


class NewProjectSerializer(serializers.ModelSerializer):
    scheme = serializers.ChoiceField(list(SCHEMES), required=False)
    classes = serializers.ListField(child=serializers.CharField(), required=False)

    class Meta:
        model = Project
        exclude = ["id", "slug", "deleting", "created_at"]


class MergeSerializer(serializers.Serializer):
    into = serializers.CharField(help_text="The name of the class that takes over.")


class Projects(View):
    @extend_schema(responses=ProjectSerializer(many=True), operation_id="projects_list")
    def get(self, request: Request) -> Response:
        """Your projects."""
        mine = [member.project for member in projects.memberships(self.user)]
        return Response(ProjectSerializer(mine, many=True).data)

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project with a ready scheme, classes of your own, or both."""
        if not access.may_create_projects(self.user):
            raise exceptions.PermissionDenied("Only a manager can create a project.")
        fields = self.body(NewProjectSerializer)
        own = [Entry(name) for name in fields.pop("classes", [])]
        created = projects.create(manager=self.user, entries=own, **fields)
        return Response(ProjectSerializer(created).data, status=201)


class OneProject(ProjectView):
    serializer_class = ProjectSerializer

    def get(self, request: Request, project: str) -> Response:
        """A project's settings, classes and counts."""
        return Response(ProjectSerializer(self.project).data)

    def patch(self, request: Request, project: str) -> Response:
        """Change a project's settings."""
        projects.change(self.project, **self.body(ProjectSerializer, partial=True))
        return self.get(request, project)


class Classes(ProjectView):
    @extend_schema(responses=ClassSerializer(many=True), operation_id="classes_list")
    def get(self, request: Request, project: str) -> Response:
        """All classes, retired ones too."""
        return Response(ClassSerializer(self.project.classes.all(), many=True).data)

    @extend_schema(request=ClassSerializer, responses={201: ClassSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Add a class."""
        added = classes.add(self.project, **self.body(ClassSerializer))
        return Response(ClassSerializer(added).data, status=201)


class OneClass(ProjectView):
    serializer_class = ClassSerializer

    def patch(self, request: Request, project: str, id: int) -> Response:
        """Rename, describe, move or retire a class."""
        post_class = get_object_or_404(self.project.classes, pk=id)
        classes.change(post_class, **self.body(ClassSerializer, partial=True))
        return Response(ClassSerializer(post_class).data)


class Merge(ProjectView):
    @extend_schema(request=MergeSerializer, responses=ClassSerializer)
    def post(self, request: Request, project: str, id: int) -> Response:
        """Move every label of this class to another, and retire it."""
        source = get_object_or_404(self.project.classes, pk=id)
        [target] = classes.named(self.project, [self.body(MergeSerializer)["into"]])
        classes.merge(source, target)
        return Response(ClassSerializer(target).data)
