from django.urls import reverse

from annotation.records import Record
from monitoring.tracking import rejected, service
from tests import story
from tests.monitoring.tracking import streams


def url(name, *more):
    return reverse(name, args=["flood", *more])


def test_a_refused_form_keeps_what_was_typed(browse, manager, project):
    story.add(project, "Orlo flood")
    page = browse(manager).post(url("tracking-start"), {"pasted": "My seed", "words": "volcano"})
    assert "No post in Flood matches" in page.text
    assert "My seed" in page.text
    assert service.current(project) is None


def test_few_seeds_start_it_with_a_warning_and_the_page_waits_for_the_encoder(browse, manager):
    page = browse(manager).post(url("tracking-start"), {"pasted": "Orlo flood\n\n"}, follow=True)
    for said in ("from 1 seed post", "With so few seeds", "until the encoder is ready"):
        assert said in page.text


def test_a_viewer_reads_posts_as_text_and_changes_nothing(browse, viewer, reviewer, project):
    service.start(project, streams.seeds(), use_encoder=False)
    with service.sifting(project, [Record("a", "<script>alert(1)</script>")]):
        pass
    client, rescue = browse(viewer), url("tracking-rescue", rejected.page(project)[0].id)
    page = client.get(url("tracking")).text
    assert "&lt;script&gt;" in page
    assert rescue not in page
    for address in (rescue, url("tracking-start"), url("tracking-stop")):
        assert client.post(address).status_code == 403
    browse(reviewer).post(rescue)
    assert project.posts.get().external_id == "a"
