import re
from html import unescape
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from jobs.models import Worker
from tests import coast, story
from tests.coast import codes, say
from tocsin import demo

URL = "/projects/flood/places/"


def test_a_manager_uploads_a_gazetteer_and_each_circle_opens_its_posts(project, manager, api, work):
    say(project, "The bridge in Tarvolan is down", "damage")
    say(project, "Water is needed in Tarvolan", "needs")
    client = api(manager)
    assert "Use these files" in client.get(URL).text
    file = SimpleUploadedFile("own.csv", coast.TABLE.encode())
    client.post(f"{URL}gazetteer/", {"file": file}, format="multipart")
    work("gazetteer")
    page = client.get(f"{URL}?label=damage").text
    assert re.search(r'class="land" d="M', page)
    link = re.search(r'<a href="([^"]+)" aria-label="Tarvolan, Eastern Kessar: 1 post"', page)[1]
    table = client.get(unescape(link)).text
    assert "bridge" in table
    assert "Water" not in table


def test_the_teams_outlines_take_the_place_of_the_shores(project, manager, api):
    outlines = Path(demo.__file__).with_name("sarnay-coast.geojson").read_text(encoding="utf-8")
    coast.load(project, outlines, "coast.geojson")
    say(project, "The bridge in Kelvarra is down")
    page = api(manager).get(URL).text
    assert page.count('class="land shade-0"') == 5
    assert "<title>Lower Ulde: 1 post</title>" in page
    assert "GSHHG" not in page


def test_places_on_both_sides_of_the_date_line_are_neighbours(project, manager, api):
    coast.load(project, "name,lat,lon\nTarvolan,-16.8,179.5\nVelmora,-16.8,-179.5\n")
    say(project, "From Tarvolan to Velmora")
    page = api(manager).get(URL).text
    west, east = map(float, re.findall(r'<circle cx="([\d.]+)"', page))
    assert west < east
    assert ">20 km<" in page


def test_an_ambiguous_name_is_settled_on_the_posts_page(project, manager, first, api):
    coast.load(project, coast.TABLE.replace("Velmora,", "<i>Velmora,"))
    post, other = say(project, "Roofs gone in San Orrel"), say(project, "Calm in San Orrel")
    page = api(first).get("/projects/flood/posts/one/", {"id": post.external_id}).text
    assert "Ambiguous: 2 places" in page
    assert "<i>Velmora" not in page
    asked = {"post": post.external_id, "name": "San Orrel", "place": "XA0201"}
    api(first).post(f"{URL}corrections/", asked, format="multipart")
    assert (codes(post), codes(other)) == (["XA0201"], [None])
    assert "Ambiguous names" in api(manager).get(URL).text
    everywhere = asked | {"place": "XA0102", "everywhere": "1"}
    api(manager).post(f"{URL}corrections/", everywhere, format="multipart")
    assert (codes(post), codes(other)) == (["XA0201"], ["XA0102"])
    assert "San Orrel, Eastern Kessar" in api(first).get(f"{URL}gazetteer/").text


def test_only_a_backlog_that_matters_is_shown_and_reloads_the_map(project, manager, api):
    Worker.objects.create(queue="bulk", heartbeat_at=timezone.now())
    coast.load(project)
    story.add(project, *(f"Report {'x' * n} from Tarvolan" for n in range(1, 61)))
    assert "Waiting for its turn: finding places in posts" in api(manager).get(URL).text
    say(project, "All of them are read now")
    story.add(project, "One more has just arrived")
    assert "?reload" not in api(manager).get(URL).text


def test_an_empty_file_is_refused_by_its_name(project, manager, browse):
    sent = {"file": SimpleUploadedFile("camps.csv", b"")}
    page = browse(manager).post(f"{URL}gazetteer/", sent, follow=True).text
    assert "camps.csv is empty." in page
