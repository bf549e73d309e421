"""Uploading a file and taking one away, as a manager does."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotation.reading import limits
from jobs import runner
from jobs.models import Job

CSV = (
    "ref;What happened;kind;date\n"
    "1;<script>alert(1)</script> Bridge down;damage;01/02/2026\n"
    "2;No water;needs;soon\n"
)


def finish_the_job():
    runner.run(Job.objects.get(kind="import", state="queued").pk)


def test_upload_correct_the_columns_import_export_and_undo(
    visit, manager, project, accessible, expect_errors
):
    expect_errors("htmx:(afterRequest|sendAbort)")  # a newer preview takes an older one's place
    page = visit(manager, "files")
    accessible(page)
    file = {"name": "day 1.csv", "mimeType": "text/csv", "buffer": CSV.encode()}
    page.get_by_label("Drop a file here").set_input_files(file)
    expect(page.get_by_role("alert").filter(has_text="No column looks like")).to_be_visible()
    expect(page.get_by_role("button", name="Import")).to_be_disabled()

    page.get_by_label("Text", exact=True).select_option("=What happened")
    expect(page.get_by_text("<script>alert(1)</script> Bridge down")).to_be_visible()
    expect(page.get_by_role("row", name="Row 3")).to_contain_text("“soon” is not a date")
    page.get_by_label("A date like").select_option("day-first")
    expect(page.get_by_text("1 Feb 2026")).to_be_visible()
    page.get_by_label("Leave out the rows").check()
    page.get_by_label("Class", exact=True).select_option("=kind")
    expect(page.get_by_role("cell", name="damage")).to_be_visible()
    accessible(page)

    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    finish_the_job()
    expect(page.locator(".stat", has_text="Posts added").locator("b")).to_have_text("1")
    accessible(page)

    page.get_by_role("link", name="All files").click()
    page.get_by_role("radio", name="doccano").check()
    expect(page.get_by_label("Ids without text")).to_be_disabled()
    accessible(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download").click()
    assert '"cats":["damage"]' in Path(started.value.path()).read_text(encoding="utf-8")

    page.get_by_role("link", name="day 1.csv").click()
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    finish_the_job()
    expect(page.get_by_text("were taken out")).to_be_visible()
    assert not project.posts.exists()


@pytest.mark.parametrize(
    ("where", "advice"),
    [
        ("files/", "tocsin import flood FILE"),
        ("model/versions/", "tocsin model import flood FILE"),
        ("sources/?kind=replay", "tocsin source add flood replay FILE"),
        ("places/gazetteer/", "Choose a smaller file"),
    ],
)
def test_a_file_that_is_too_large_is_refused_before_it_is_sent(
    visit, manager, tmp_path, where, advice
):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.UPLOAD_BYTES + 1)
    page, methods = visit(manager, f"/projects/flood/{where}"), []
    page.on("request", lambda request: methods.append(request.method))
    page.locator("input[type=file]").set_input_files(path)
    expect(page.locator("#messages")).to_contain_text("an upload may have 1 GB")
    expect(page.locator("#messages")).to_contain_text(advice)
    expect(page.locator("input[type=file]")).to_have_value("")
    assert "POST" not in methods
