"""A watched folder."""

import gzip

import pytest

from annotation.reading.reader import Reader
from jobs.problem import Problem
from monitoring.sources import folder, intake, service
from monitoring.tracking import service as tracking
from tests import story


class Clock:
    now = 1e9

    def time(self):
        return self.now


@pytest.fixture
def inbox(tmp_path, settings):
    (path := tmp_path / "inbox").mkdir()
    settings.SOURCE_FOLDERS = [str(path)]
    return path


@pytest.fixture
def later(project, inbox, turn, monkeypatch):
    """`later()` looks at the folder, and again after some seconds."""
    monkeypatch.setattr(folder, "time", clock := Clock())
    source = service.add(project, "folder", str(inbox))

    def look(seconds=3):
        turn(source)
        clock.now += seconds
        return turn(source)

    return look


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def test_any_format_is_read_and_the_files_are_left_alone(inbox, later, texts):
    (inbox / "a.csv").write_text("Message;label\nBridge down;damage\n")
    (inbox / "b.jsonl.gz").write_bytes(gzip.compress(b'{"text": "Need water"}'))
    source = later()
    assert (texts(), source.state) == (["Bridge down", "Need water"], "live")
    assert source.project.labels.count() == 1
    assert sorted(each.name for each in inbox.iterdir()) == ["a.csv", "b.jsonl.gz"]


def test_no_file_is_read_twice_even_under_another_name(inbox, later, monkeypatch):
    (inbox / "a.txt").write_text("Bridge down\n")
    later()
    monkeypatch.setattr(Reader, "check", None)
    (inbox / "copy.txt").write_text("Bridge down\n")
    source = later()
    assert (source.added, source.error, source.behind) == (1, "", "")


def test_a_file_waits_until_it_has_kept_still_and_longer_within_a_line(inbox, later, texts):
    (file := inbox / "a.csv").write_text("id,text\n1,Bridge down\n")
    (inbox / "b.csv.part").write_text("id,text\n9,Downloading\n")
    assert later(seconds=1).behind == "1 file to read"
    append(file, "2,Need wa")
    later(seconds=10)
    assert texts() == []
    append(file, "ter")
    later(seconds=31)
    assert texts() == ["Bridge down", "Need water"]


def test_of_a_file_that_grows_only_the_new_rows_are_taken(project, inbox, later, texts):
    (file := inbox / "log.jsonl").write_text('{"text": "One"}\n{"text": "Two"}\nbroken\n')
    later()
    project.posts.filter(text="One").delete()
    append(file, '{"text": "Three"}\n')
    assert (later().refused, texts()) == (1, ["Two", "Three"])
    file.write_text('{"text": "A new day"}\n')
    later()
    assert texts() == ["Two", "Three", "A new day"]


def test_a_file_that_is_cut_short_is_told_of_once_and_read_when_whole(inbox, later, texts):
    whole = gzip.compress(b'{"text": "Need water"}\n')
    (inbox / "a.jsonl.gz").write_bytes(whole[:-12])
    (inbox / "b.txt").write_text("Bridge down\n")
    later()
    [notice] = later().notices
    assert "a.jsonl.gz: This archive is damaged or cut short" in notice["message"]
    (inbox / "a.jsonl.gz").write_bytes(whole)
    later()
    assert texts() == ["Bridge down", "Need water"]


def test_a_stop_within_a_file_goes_on_after_the_last_haul(inbox, later, texts, monkeypatch):
    monkeypatch.setattr(folder, "MOST_POSTS", 2)
    (inbox / "a.txt").write_text("".join(f"Post {number}\n" for number in range(5)))
    offered, take = [], intake.take

    def stopping_once(source, haul):
        offered.extend(each.text[-1] for each in haul.posts)
        if offered == list("0123"):
            raise Problem("The disk is full.")
        take(source, haul)

    monkeypatch.setattr(intake, "take", stopping_once)
    assert later().error == "The disk is full."
    later()
    assert (offered, len(texts())) == (list("0123234"), 5)


def test_nothing_outside_the_operator_s_folders_is_read(project, inbox, later, texts, tmp_path):
    (private := tmp_path / "inbox-private").mkdir()
    (private / "a.txt").write_text("Private\n")
    (inbox / "link.txt").symlink_to(private / "a.txt")
    (inbox / "door").symlink_to(private)
    later()
    assert texts() == []
    for path in (private, inbox / "door", inbox / ".." / private.name):
        with pytest.raises(Problem, match="TOCSIN_SOURCE_FOLDERS"):
            service.add(project, "folder", str(path))


def test_a_folder_that_is_gone_or_no_longer_allowed_says_so(inbox, later, settings):
    inbox.rmdir()
    assert "Can't read the folder" in later().error
    settings.SOURCE_FOLDERS = []
    assert "may not watch" in later().error


@pytest.mark.parametrize("column", [("time", "08/07/2012 07:33"), ("priority", "urgent")])
def test_a_column_that_makes_no_sense_costs_no_post(inbox, later, texts, column):
    (inbox / "a.csv").write_text("message,{}\nTrapped on a roof,{}\n".format(*column))
    source = later()
    assert texts() == ["Trapped on a roof"]
    assert "a.csv is stored without" in source.notices[0]["message"]


def test_sheets_that_each_number_their_rows_lose_no_plea_and_say_so(inbox, later, texts):
    pleas = [f"Family trapped on the roof at {street}" for street in ("12 Rizal St", "4 Luna St")]
    for shift, plea in enumerate(pleas):
        (inbox / f"{shift}.csv").write_text(f"id,message\n101,{plea}\n")
        source = later()
    assert texts() == pleas
    assert "id 101" in source.notices[0]["message"]


def test_tracking_judges_a_folder_only_when_told_to(project, inbox, later, texts, api, manager):
    tracking.start(project, [each.text for each in story.records(50)], use_encoder=False)
    (inbox / "a.txt").write_text("My father cannot breathe\n")
    api(manager).patch(f"/api/projects/flood/sources/{later().pk}/", {"sifted": True})
    (inbox / "b.txt").write_text("Soup recipes, ranked\n")
    assert (later().set_aside, texts()) == (1, ["My father cannot breathe"])
