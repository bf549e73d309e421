import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client

from annotation import identities, team
from tests import provider as stand_in
from tests.services import free_port


@pytest.fixture
def provider(settings, db):
    with stand_in.trusted_by(settings) as running:
        yield running


@pytest.fixture
def invitation(project):
    return team.invite(project, "annotator", 1, "")[1].split("/")[2]


def way_back(provider, browser, **errand):
    return provider.approve(browser.post("/oidc/start/", errand)["HX-Redirect"])


def comes_back_as(provider, browser=None, **errand):
    browser = browser or Client()
    browser.get(way_back(provider, browser, **errand))
    return get_user(browser).username


def test_it_is_off_until_the_operator_names_a_provider(client, db):
    assert "oidc" not in client.get("/sign-in/").text
    assert client.post("/oidc/start/").status_code == 404


def test_only_an_invitation_makes_an_account_which_then_signs_in(provider, project, invitation):
    assert comes_back_as(provider) == comes_back_as(provider, invitation="expired") == ""
    assert comes_back_as(provider, invitation=invitation) == "nia"
    assert project.members.get(user__username="nia").role == "annotator"
    provider.person["preferred_username"] = "renamed"
    assert comes_back_as(provider) == "nia"


def test_a_matching_name_or_address_takes_over_nothing(provider, manager, invitation):
    User.objects.update(email="boss@example.org")
    provider.person |= {"preferred_username": "Manager", "email": "boss@example.org"}
    provider.person["email_verified"] = True
    assert comes_back_as(provider) == ""
    assert comes_back_as(provider, invitation=invitation) == "Manager2"
    assert not User.objects.get(username="Manager2").is_superuser


def test_someone_signed_in_connects_and_disconnects_their_own(provider, first, second, browse):
    comes_back_as(provider, browse(first))
    assert comes_back_as(provider, browse(second)) == "second"
    assert comes_back_as(provider) == "first"
    browse(first).post("/oidc/disconnect/")
    assert comes_back_as(provider) == ""


@pytest.mark.parametrize(
    "forged",
    [
        {"iss": "http://127.0.0.1:1"},
        {"aud": "another-client"},
        {"aud": "another-client", "azp": stand_in.CLIENT},
        {"nonce": "another"},
        {"exp": 1},
    ],
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(provider, project, invitation, forged):
    provider.person |= forged
    assert comes_back_as(provider, invitation=invitation) == ""


def test_a_token_signed_by_another_key_is_refused(provider, invitation):
    provider.signing = stand_in.new_key()
    assert comes_back_as(provider, invitation=invitation) == ""


def test_an_answer_works_only_in_the_browser_that_asked(provider, first, browse):
    victim = browse(first)
    way_back(provider, victim)
    victim.get(way_back(provider, Client()))
    assert not first.user.identities.exists()


def test_it_goes_on_to_our_own_pages_only_and_lets_no_closed_account_in(provider, first):
    identities.link(first.user, provider.url, "1")
    for asked, sent_to in [("/account/", "/account/"), ("//elsewhere.example/", "/"), ("x", "/")]:
        browser = Client()
        assert browser.get(way_back(provider, browser, next=asked)).url == sent_to
    User.objects.update(is_active=False)
    assert comes_back_as(provider) == ""


def test_a_provider_that_is_down_gets_a_plain_message(provider, settings, client):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    client.post("/oidc/start/")
    assert "Relief ID did not sign you in" in client.get("/sign-in/").text
