"""The pages that delete, each of which asks first."""

from datetime import timedelta

from django.utils import timezone

from annotation import ingest, projects
from tests import story

PAGE, POSTS = "/projects/flood/settings/deleting/", "/projects/flood/posts/delete/"


def send(client, path, **fields):
    return client.post(path, fields, format="multipart", follow=True)


def test_many_posts_need_their_number_and_later_ones_are_spared(project, manager, api):
    ingest.store(project, story.records(120))
    client, path = api(manager), f"{POSTS}?text=ward"
    asked = send(client, path, all=1)
    assert "Delete 120 posts for good?" in asked.text
    assert "120 annotations go too" in asked.text
    assert "Tick those" in send(client, f"{POSTS}?query=bridge", all=1).text
    story.add(project, "A later post from ward 7")
    shown = {"all": 1, "up_to": asked.context["selection"].up_to}
    assert "not the number of posts" in send(client, path, **shown, count="12").text
    assert project.posts.count() == 121
    assert "120 posts are deleted" in send(client, path, **shown, count="120").text
    assert project.posts.get().text == "A later post from ward 7"


def test_a_post_s_reposts_go_only_if_asked(project, manager, api):
    *_, last = story.add(project, "Bridge down", "RT @ann: Bridge down", "RT @bo: Bridge down")
    assert "the 2 other posts with the same words" in send(api(manager), POSTS, post="t0").text
    send(api(manager), POSTS, post="t0", up_to=last.pk)
    assert project.posts.count() == 2
    send(api(manager), POSTS, post="t1", up_to=last.pk, reposts="on")
    assert "There is nothing to delete" in send(api(manager), POSTS, post="t2").text


def test_a_period_that_would_delete_posts_now_is_confirmed_first(project, manager, api):
    story.add(project, "Bridge down")
    project.posts.update(arrived_at=timezone.now() - timedelta(days=10))
    send(api(manager), PAGE, retention_days=30)
    assert "1 post has been here" in send(api(manager), PAGE, retention_days=7, confirmed=8).text
    assert projects.named("flood").retention_days == 30
    send(api(manager), PAGE, retention_days=7, confirmed=7)
    assert projects.named("flood").retention_days == 7


def test_a_project_goes_only_by_its_name(project, manager, api):
    assert "Nothing was deleted" in send(api(manager), f"{PAGE}project/", confirm="yes").text
    assert "Flood is gone" in send(api(manager), f"{PAGE}project/", confirm="flood").text
    assert projects.create("Flood", manager.user).slug == "flood"


def test_deleting_leads_back_to_the_same_filter(project, manager, api):
    *_, last = story.add(project, "Bridge down", "Bridge shut", "Road shut")
    done = send(api(manager), f"{POSTS}?text=bridge", post="t0", up_to=last.pk)
    assert done.redirect_chain == [("/projects/flood/posts/?text=bridge", 302)]
    done = send(api(manager), f"{POSTS}?like=t1", post="t1", up_to=last.pk)
    assert done.redirect_chain == [("/projects/flood/posts/", 302)]
