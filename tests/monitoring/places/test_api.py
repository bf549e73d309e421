import csv
import io
import json

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import queue
from jobs import runner, storage
from monitoring.places import counts
from tests import coast
from tests.coast import say
from tests.monitoring.triage import desk
from tocsin.commands import export, places, summarize

URL = "/api/projects/flood/"
BRIDGE, WATER = "The bridge in Tarvolan is down", "We need water in Tarvolan, Eastern Kessar"


@pytest.fixture
def mapped(project):
    coast.load(project)
    say(project, BRIDGE, "damage")
    say(project, f"RT @a: {BRIDGE}", hours=1)
    say(project, WATER, "needs", hours=2)
    say(project, "Rice is needed in Peñaluz", "needs", hours=3)
    say(project, "Roofs gone in San Orrel", hours=4)
    say(project, "Stay safe", hours=5)
    return project


def posts_by_code(answer):
    return {each["code"]: each["posts"] for each in answer["places"]}


def test_posts_are_counted_by_place_and_class_and_once_for_an_area(mapped, manager, api):
    get = api(manager).get
    answer = get(f"{URL}places/").json()
    assert posts_by_code(answer) == {"XA01": 3, "XA0101": 3, "XA0202": 1}
    province = answer["places"][0]
    assert (province["texts"], province["named"]) == (2, 1)
    assert province["labels"] == {"damage": 2, "needs": 1}
    assert (answer["considered"], answer["placed"]) == (6, 4)
    assert answer["ambiguous"] == [{"name": "San Orrel", "posts": 1}]
    assert posts_by_code(get(f"{URL}places/?level=1&label=needs").json()) == {"XA01": 1, "XA02": 1}
    assert posts_by_code(get(f"{URL}places/?place=Velmora").json()) == {"XA0202": 1}


def test_a_page_counts_the_newest_posts_and_an_export_counts_all(mapped, manager, api, monkeypatch):
    monkeypatch.setattr(counts, "MOST_POSTS", 3)
    answer = api(manager).get(f"{URL}places/").json()
    assert (posts_by_code(answer), answer["complete"]) == ({"XA0202": 1}, False)
    features = api(manager).get(f"{URL}places/export/").json()["features"]
    assert len(features) == 3
    assert features[1]["geometry"] == {"type": "Point", "coordinates": [125.0, 11.25]}
    assert features[1]["properties"]["posts_damage"] == 2


def test_counts_do_not_give_away_an_answer_that_is_awaited(mapped, manager, first, api):
    queue.send(manager, [mapped.posts.get(external_id=BRIDGE).wording_id])
    assert api(first).get(f"{URL}places/").json()["places"][0]["labels"] == {"needs": 1}
    assert api(first).get(f"{URL}places/?label=damage").json()["places"] == []


def test_the_csv_has_hxl_tags_keeps_text_as_text_and_is_a_gazetteer(mapped, manager, api):
    coast.load(mapped, coast.TABLE.replace("Velmora,", "=Velmora,").replace(",11.25", ",-11.25"))
    text = api(manager).get(f"{URL}places/export/?format=csv").content.decode("utf-8-sig")
    _, tags, *rows = csv.reader(io.StringIO(text))
    _, town, other = (dict(zip(tags, row, strict=True)) for row in rows)
    assert (town["#loc+code"], town["#adm1+code"], town["#geo+lat"]) == ("XA0101", "XA01", "-11.25")
    assert (town["#indicator+num+posts"], town["#indicator+num+class_damage"]) == ("3", "2")
    assert other["#adm1+name"] == "'=Velmora"
    coast.load(mapped, text)
    assert mapped.places.get(code="XA0101").codes == ("XA01", "XA0101")


def test_posts_triage_exports_and_briefings_are_filtered_by_place(mapped, manager, api):
    get = api(manager).get
    assert len(get(f"{URL}posts/?place=Eastern Kessar").json()["posts"]) == 3
    assert len(get(f"{URL}posts/?place=XA01&classed=needs").json()["posts"]) == 1
    assert len(get(f"{URL}posts/", {"place": "?San Orrel"}).json()["posts"]) == 1
    assert get(f"{URL}posts/?place=San Orrel").status_code == 400
    written = CliRunner().invoke(export.command, ["flood", "--place", "Velmora"]).stdout
    assert json.loads(written)["text"] == "Rice is needed in Peñaluz"
    briefing = CliRunner().invoke(summarize.command, ["flood", "--place", "XA01"]).stdout
    assert "in Eastern Kessar" in briefing
    assert "bridge" in briefing
    assert "Rice" not in briefing
    desk.prepare(mapped)
    [item] = get(f"{URL}triage/?place=Tarvolan").json()["items"]
    assert item["text"] == WATER
    assert [each["place"]["code"] for each in item["places"]] == ["XA0101", "XA01"]


def test_a_broken_gazetteer_leaves_the_old_one_and_no_file(mapped, manager, api):
    of_other_tests = set(storage.walk("gazetteers"))

    def upload(table):
        file = SimpleUploadedFile("new.csv", table.encode())
        job = api(manager).post(f"{URL}places/gazetteer/", {"file": file}, format="multipart")
        runner.run(job.json()["id"])
        assert set(storage.walk("gazetteers")) <= of_other_tests
        return api(manager).get(f"{URL}places/gazetteer/").json()

    state = upload("name,lat,lon\nOrrel,north,1\n")
    assert state["job"]["error"].startswith("new.csv: The latitude in row 2")
    assert (state["title"], state["places"]) == ("places.csv", 8)
    assert upload("name,pcode\nTarvolan,T\n")["title"] == "new.csv"
    assert posts_by_code(api(manager).get(f"{URL}places/").json()) == {"T": 3}


def test_a_correction_is_made_and_withdrawn(mapped, first, api):
    client, post = api(first), "Roofs gone in San Orrel"
    asked = {
        "name": "San Orrel",
        "place": client.get(f"{URL}places/names/?name=pen").json()[0]["code"],
    }
    assert client.post(f"{URL}places/corrections/", asked).status_code == 403
    made = client.post(f"{URL}places/corrections/", asked | {"post": post}).json()
    [mention] = client.get(f"{URL}places/mentions/", {"post": post}).json()
    assert (mention["basis"], mention["place"]["name"]) == ("corrected", "Peñaluz")
    client.delete(f"{URL}places/corrections/{made['id']}/")
    assert client.get(f"{URL}places/mentions/", {"post": post}).json()[0]["place"] is None


def test_without_a_gazetteer_a_place_gets_a_plain_message(project, manager, api):
    for path in ("places/", "places/export/", "posts/?place=Tarvolan", "triage/?place=Tarvolan"):
        answer = api(manager).get(URL + path)
        assert (answer.status_code, "no gazetteer yet" in answer.text) == (400, True)


def test_the_command_loads_a_gazetteer_and_writes_the_counts(project, tmp_path):
    say(project, BRIDGE)
    (tmp_path / "own.csv").write_text(coast.TABLE, encoding="utf-8")
    run = CliRunner().invoke
    printed = run(places.command, ["flood", "--gazetteer", str(tmp_path / "own.csv")]).stdout
    assert printed.split() == ["1", "Tarvolan,", "Eastern", "Kessar", "(XA0101)"]
    run(places.command, ["flood", "--level", "1", "-o", str(tmp_path / "out.csv")])
    assert "\nEastern Kessar,XA01," in (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert "an area of level 4" in run(places.command, ["flood", "--level", "4"]).stderr
