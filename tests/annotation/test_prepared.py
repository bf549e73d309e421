from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.db.models.lookups import In

from annotation import ingest, prepared
from annotation.models import Label, Post
from tests import story


@pytest.fixture
def posts(project):
    ingest.store(project, story.records(6))
    return list(project.posts.order_by("pk"))


def test_a_query_is_built_once_and_answers_for_each_calls_values(project, posts):
    built = []

    @prepared.rows
    def since(project, moment):
        built.append(moment)
        return Post.objects.filter(project=project, created_at__gte=moment).order_by("pk")

    assert since(project, story.START + timedelta(hours=4)) == posts[4:]
    assert since(project, story.START + timedelta(hours=1)) == posts[1:]
    assert len(built) == 1


@pytest.mark.parametrize("count", range(prepared.LONGEST_LIST + 2))
def test_lists_of_any_length_give_what_the_orm_gives(posts, count):
    def labels(ids):
        found = Label.objects.filter(In(F("pk"), ids))
        return found.order_by("pk").values_list("classes", "rationale")

    quick = prepared.rows(labels)
    for some in ([posts[0]] * count, posts[:count], posts[2 : 2 + count]):
        ids = [post.wording_id for post in some]
        assert quick(ids) == list(labels(ids))


def test_related_objects_come_in_the_same_query(posts, django_assert_num_queries):
    named = prepared.rows(lambda id: Post.objects.filter(external_id=id).select_related("wording"))
    with django_assert_num_queries(2):
        assert named("p1")[0].wording.tokens[-1] == "1"
        assert named("p1' OR '%s' <> '") == []


def test_a_change_touches_only_the_rows_of_its_own_call(posts):
    @prepared.change
    def credit(post, author):
        Post.objects.filter(pk=post).update(author=author)

    credit(posts[1], "Ana")
    credit(posts[3], "Ben")
    authors = Post.objects.order_by("pk").values_list("author", flat=True)
    assert list(authors) == ["", "Ana", "", "Ben", "", ""]


@pytest.mark.django_db(transaction=True)
def test_threads_share_a_query_and_keep_their_own_values(posts):
    named = prepared.rows(lambda id: Post.objects.filter(external_id=id))

    def always_right(post):
        try:
            return all(named(post.external_id) == [post] for _ in range(50))
        finally:
            connection.close()

    with ThreadPoolExecutor(len(posts)) as threads:
        assert all(threads.map(always_right, posts))
