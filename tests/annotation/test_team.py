from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from rest_framework.test import APIClient

from annotation import accounts, leases, projects, team
from annotation.models import ApiToken, Invitation
from jobs.problem import Problem
from tests import story

NEWCOMER = {"username": "nia", "password1": "river bank 7", "password2": "river bank 7"}


def invitation_link(api, manager, role="annotator"):
    return api(manager).post("/api/projects/flood/invitations/", {"role": role}).json()["link"]


def test_a_newcomer_joins_by_a_link_and_lands_on_the_annotation_screen(manager, api, client):
    link = invitation_link(api, manager)
    assert link.split("/")[-2] not in Invitation.objects.get().digest
    assert client.post(link, NEWCOMER).url == "/projects/flood/annotate/"
    assert client.get("/api/projects/flood/").status_code == 200
    assert client.get("/api/projects/flood/members/").status_code == 403


def test_a_name_with_a_space_joins_and_signs_in_as_typed(manager, api, client):
    client.post(invitation_link(api, manager), NEWCOMER | {"username": "Nia Orlo"})
    client.logout()
    signed_in = client.post("/sign-in/", {"username": "nia orlo", "password": "river bank 7"})
    assert signed_in.status_code == 302
    assert User.objects.filter(username="Nia.Orlo").exists()


def test_opening_a_link_joins_nobody(project, manager, outsider, api):
    api(outsider).get(invitation_link(api, manager))
    assert project.members.count() == 1


@pytest.mark.parametrize("ending", ["expired", "withdrawn"])
def test_an_ended_invitation_makes_no_account(manager, api, client, ending):
    link = invitation_link(api, manager)
    if ending == "expired":
        Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    else:
        api(manager).delete(f"/api/projects/flood/invitations/{Invitation.objects.get().pk}/")
    assert "expired or was withdrawn" in client.post(link, NEWCOMER, follow=True).text
    assert not User.objects.filter(username="nia").exists()


def test_an_invitation_never_lowers_a_role_nor_readmits_the_removed(project, manager, first, api):
    link = invitation_link(api, manager, "viewer")
    team.change(first, removed=True)
    api(manager).post(link)
    api(first).post(link)
    assert [str(each) for each in project.members.filter(removed=False)] == ["manager (manager)"]


def test_links_name_the_address_that_others_reach(manager, api, settings):
    settings.PUBLIC_URL = "http://192.168.1.20:8000"
    assert invitation_link(api, manager).startswith("http://192.168.1.20:8000/join/")


def test_a_removed_member_loses_access_and_their_leases(project, first, api):
    story.add(project, "Bridge down")
    leases.take(first)
    team.change(first, removed=True)
    assert api(first).get("/api/projects/flood/").status_code == 404
    assert project.queue.get().holder is None


@pytest.mark.parametrize("change", [{"role": "viewer"}, {"removed": True}])
def test_the_last_manager_stays(project, manager, api, change):
    response = api(manager).patch(f"/api/projects/flood/members/{manager.pk}/", change)
    assert "needs a manager" in response.json()["detail"]
    assert project.members.filter(role="manager", removed=False).exists()


def test_a_manager_resets_a_password_only_within_their_own_projects(manager, first, second, client):
    client.get(team.reset_link(manager, first, "http://testserver"))
    assert client.session["_auth_user_id"] == str(first.user_id)

    team.change(second, role="manager")
    projects.create("Elsewhere", first.user)
    for beyond in (first, manager):
        with pytest.raises(Problem, match="beyond your projects"):
            team.reset_link(second, beyond, "http://testserver")


def test_an_api_token_is_stored_hashed_and_works_until_revoked(first):
    secret = accounts.new_api_token(first.user, "script")
    client = APIClient(headers={"Authorization": f"Bearer {secret}"})
    assert secret not in str(list(ApiToken.objects.values()))
    assert client.get("/api/projects/flood/").status_code == 200
    ApiToken.objects.all().delete()
    assert client.get("/api/projects/flood/").status_code == 401
