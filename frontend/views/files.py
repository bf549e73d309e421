from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from annotation import imports, previews, search
from annotation.api.errors import valid
from annotation.formats import FORMATS, READABLE, WRITABLE
from annotation.models import Member, Role, Split
from annotation.reading import columns
from annotation.reading.options import DAY_FIRST, MONTH_FIRST, Options
from frontend.forms import annotator_options, chosen, class_options, time_zones
from frontend.pages import PageRequest, project_page
from jobs.problem import Problem
from learning import serving
from learning.api.export import ExportSerializer, download

IMPORTS_SHOWN = 30
TITLES = {
    "created_at": "Time",
    "label": "Class",
    "labels": "Several classes",
    "rationales": "Rationale",
    "repost_of_author": "Reposted from",
}
USUAL_FIELDS = ("text", "id", "created_at", "label", "rationales", "author")
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}


def _choice(label: str, blank: str, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[("", blank), *choices], required=False)


class ReadingForm(forms.Form):
    """Beside these, `column-FIELD` is blank to keep the guess, "=" for none, or "=NAME"."""

    format = _choice("Format", "Recognise it", [(name, FORMATS[name].title) for name in READABLE])
    date_order = _choice(
        "A date like 01/02/2026 is",
        "As the other dates show",
        [(DAY_FIRST, "1 February"), (MONTH_FIRST, "January 2")],
    )
    time_zone = forms.ChoiceField(
        label="Times with no zone are in",
        choices=lambda: [("", "The project’s zone"), *time_zones()],
        required=False,
    )
    encoding = _choice("Encoding", "Recognise it", ENCODINGS.items())
    skip_refused = forms.BooleanField(label="Leave out the rows that can’t be read", required=False)

    def options(self) -> Options:
        named = {field: self.data.get(f"column-{field}", "") for field in columns.NAMES}
        return Options(columns={k: v[1:] for k, v in named.items() if v}, **chosen(self))


@project_page(reads=Role.REVIEWER)
def overview(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        if "file" not in request.FILES:
            raise Problem("Choose a file first.")
        source = imports.receive(project, member.user, request.FILES.getlist("file")[0])
        url = reverse("import", args=[project.slug, source.pk])
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    context = {
        "imports": project.imports.select_related("job")[:IMPORTS_SHOWN],
        "formats": [(name, FORMATS[name]) for name in WRITABLE],
        "has_model": serving.live_version(project) is not None,
        "class_options": class_options(project.active_classes()),
        "states": search.STATES.items(),
        "splits": Split.choices,
        "annotators": annotator_options(project),
    }
    return render(request, "frontend/files.html", context)


@project_page(reads=Role.MANAGER)
def one(request: PageRequest, member: Member, id: int) -> HttpResponse:
    """An upload's preview, then its progress, then its report."""
    source = get_object_or_404(member.project.imports, pk=id)
    if request.method == "POST":
        imports.start(source, ReadingForm(request.POST).options())
        return redirect(request.path)
    context: dict[str, Any] = {"source": source, "report": source.report}
    if source.job and source.job.state == "failed":
        context["failure"] = source.job.error
    if source.busy or not source.untouched:
        return render(request, "frontend/files_report.html", context)
    form = ReadingForm(request.GET if request.htmx else _as_form(Options(**source.options)))
    options = form.options()
    preview = previews.of(source, options)
    context |= {
        "form": form,
        "preview": preview,
        # An attempt has read every row, and the preview only the first ones.
        "report": source.report if source.report and not request.htmx else preview.report.as_json(),
        "adjusted": any([options.format, options.date_order, options.time_zone, options.encoding]),
        "fields": [_field(name, preview, options) for name in columns.NAMES],
        "unused": [name for name in preview.columns if name not in preview.found.values()],
    }
    return render(request, "frontend/files_preview.html", context)


@require_POST
@project_page()
def undo(request: PageRequest, member: Member, id: int) -> HttpResponse:
    source = get_object_or_404(member.project.imports, pk=id)
    if source.untouched:
        imports.discard(source)
        messages.success(request, f"{source} was discarded.")
        return redirect("files", member.project.slug)
    imports.undo(source)
    return redirect("import", member.project.slug, id)


@project_page(reads=Role.REVIEWER)
def export(request: PageRequest, member: Member) -> HttpResponseBase:
    return download(member.project, valid(ExportSerializer(data=request.GET)))


def _as_form(options: Options) -> dict[str, Any]:
    return vars(options) | {f"column-{k}": f"={name}" for k, name in options.columns.items()}


def _field(name: str, preview: previews.Preview, options: Options) -> dict[str, Any]:
    return {
        "name": name,
        "title": TITLES.get(name, name.capitalize()),
        "usual": name in USUAL_FIELDS or name in preview.found or name in options.columns,
        "guess": "" if name in options.columns else preview.found.get(name, "None"),
        "chosen": options.columns.get(name),
    }
