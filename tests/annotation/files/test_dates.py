from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from annotation.reading.dates import Dates
from jobs.problem import Problem

MANILA = ZoneInfo("Asia/Manila")


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-14T10:30:00Z",
        "2026-03-14 16:00:00+05:30",
        "2026-03-14T11:30:00+0100",
        "2026-03-14 10:30:00 UTC",
        "Sat Mar 14 10:30:00 +0000 2026",
        "Sat, 14 Mar 2026 10:30:00 GMT",
        "Sat Mar 14 2026 18:30:00 GMT+0800 (Philippine Standard Time)",
        "14 March 2026 18:30 UTC+8",
        "March 14, 2026 at 6:30 AM EDT",
        "2026-03-14 18:30 PST",
        "2026/03/14 18:30",
        "14/03/2026 18:30",
        "3/14/26 6:30 PM",
        "14.03.2026 18:30",
        1773484200,
        "1773484200000",
        46095.7708333333,
    ],
)
def test_one_instant_in_its_usual_spellings(spelling):
    assert Dates(MANILA).read(spelling) == datetime(2026, 3, 14, 10, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "value",
    ["yesterday", "18:30", "March 14", "2026-13-45", 7, "31/02/2026", "2026-03-14 18:" + "9" * 30],
)
def test_what_is_no_whole_date_is_refused_not_completed_from_today(value):
    with pytest.raises(Problem, match="is not a date"):
        Dates(UTC).read(value)


def test_a_zone_that_means_several_places_is_named():
    with pytest.raises(Problem, match="“IST”"):
        Dates(UTC).read("2026-03-14 16:00 IST")
    assert Dates(ZoneInfo("Asia/Kolkata")).read("2026-03-14 16:00 IST").hour == 10


def days(posts):
    return [post["created_at"][5:10] for post in posts]


def test_a_later_row_settles_whether_the_day_comes_first(read, file):
    assert days(read(file("a.csv", "text,date\na,01/02/2026\nb,13/02/2026\n"))) == [
        "02-01",
        "02-13",
    ]
    assert days(read(file("a.csv", "text,date\na,01/02/2026\nb,01/13/2026\n"))) == [
        "01-02",
        "01-13",
    ]


def test_a_truly_ambiguous_date_is_named_until_the_order_is_given(read, file):
    path = file("a.csv", "text,date\na,02/02/2026\nb,01/02/2026\n")
    with pytest.raises(Problem, match=r"row 3: “01/02/2026” could have the day or the month first"):
        read(path)
    assert days(read(path, date_order="day-first")) == ["02-02", "02-01"]


def test_dates_in_both_orders_are_refused(read, file):
    with pytest.raises(Problem, match="row 3: “02/14/2026” is month-first"):
        read(file("a.csv", "text,date\na,13/02/2026\nb,02/14/2026\n"))


def test_a_date_column_and_a_time_column_make_one_time(read, file):
    [post] = read(file("a.csv", "text,Date,Time\na,2026-03-14,18:30\n"), time_zone="Asia/Manila")
    assert post["created_at"] == "2026-03-14T10:30:00Z"
