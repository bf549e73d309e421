"""Chromium against a live server.

`visit(member, "annotate")` is a page that is signed in as them. A test fails if any of its pages
logs an error, unless it has said `expect_errors(pattern)`.
"""

import os
import re
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect, sync_playwright

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE = 15_000  # milliseconds: only a failing test waits this long
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on PATH.")
    expect.set_options(timeout=PATIENCE)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django takes for asynchronous code.
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def expected_errors():
    return []


@pytest.fixture
def expect_errors(expected_errors):
    """`expect_errors("status of 400")` lets the pages log errors that match."""
    return expected_errors.append


@pytest.fixture
def visit(browser, live_server, expected_errors):
    """Open a page in a browser of its own, as a member, a user, or nobody (None).

    `where` is a path, or the name of a route in the member's project. `phone=True` gives a small
    touch screen, and other options are those of Playwright's `new_context`.
    """
    contexts, errors = [], []

    def open_page(who, where, phone=False, **options):
        context = browser.new_context(
            base_url=live_server.url, **(PHONE if phone else {}) | options
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        context.on("weberror", lambda thrown: errors.append(str(thrown.error)))
        if who is not None:
            client = Client()
            client.force_login(getattr(who, "user", who))
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
            context.add_cookies([cookie])
        page = context.new_page()
        page.goto(where if where.startswith("/") else reverse(where, args=[who.project.slug]))
        return page

    yield open_page
    for context in contexts:
        context.close()
    surprises = [each for each in errors if not any(re.search(p, each) for p in expected_errors)]
    assert not surprises


@pytest.fixture
def accessible():
    """`accessible(page)` asserts that axe finds nothing against WCAG 2.2 AA, light or dark."""
    if not AXE.exists():
        pytest.skip("axe-core is missing: run `npm install`.")

    def check(page):
        page.evaluate(AXE.read_text(encoding="utf-8"))
        tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            found = page.evaluate("tags => axe.run({runOnly: tags, preload: false})", tags)
            faults = [
                f"{scheme}, {rule['id']}: {node['html']}\n{node['failureSummary']}"
                for rule in found["violations"]
                for node in rule["nodes"]
            ]
            assert not faults, "\n".join(faults)

    return check
