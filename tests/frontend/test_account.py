"""Passwords and API tokens."""

from django.test import Client

from annotation import accounts

PASSWORD = "tide over the quay"
NEW = {"action": "password", "new_password1": PASSWORD, "new_password2": PASSWORD}


def signs_in(username, password):
    return (
        Client().post("/sign-in/", {"username": username, "password": password}).status_code == 302
    )


def test_someone_who_came_by_link_sets_a_password_and_stays_signed_in(browse, first):
    client = browse(first)
    assert "Your password is set" in client.post("/account/", NEW, follow=True).text
    assert signs_in("First", PASSWORD)


def test_changing_a_password_takes_the_old_one_or_a_fresh_link(client, browse, first):
    accounts.set_password(first.user, "the old one")
    browse(first).post("/account/", NEW)
    assert not signs_in("first", PASSWORD)
    client.get(accounts.sign_in_link(first.user, ""))
    client.post("/account/", NEW)
    assert signs_in("first", PASSWORD)


def test_a_new_password_ends_unused_links(client, browse, first):
    link = accounts.sign_in_link(first.user, "")
    browse(first).post("/account/", NEW)
    assert client.get(link).url == "/sign-in/"


def test_a_weak_password_is_refused(browse, first):
    weak = NEW | {"new_password1": "password", "new_password2": "password"}
    assert "too common" in browse(first).post("/account/", weak).text


def test_a_token_is_shown_once_and_works_until_it_is_revoked(browse, first):
    client = browse(first)
    made = client.post("/account/", {"action": "token", "name": "<script>"})
    secret = made.context["secret"]
    assert secret in made.text
    assert "no-store" in made["Cache-Control"]
    later = client.get("/account/").text
    assert secret not in later
    assert "&lt;script&gt;" in later
    assert accounts.api_user(secret) == first.user
    client.post(f"/account/tokens/{first.user.api_tokens.get().pk}/revoke/")
    assert accounts.api_user(secret) is None


def test_nobody_revokes_another_person_s_token(browse, first, manager):
    secret = accounts.new_api_token(first.user, "script")
    browse(manager).post(f"/account/tokens/{first.user.api_tokens.get().pk}/revoke/")
    assert accounts.api_user(secret) == first.user
