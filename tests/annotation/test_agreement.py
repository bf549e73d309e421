import pytest

from annotation import agreement, classes, flags, reviewing, saving
from tests import story


def test_alpha_matches_krippendorffs_worked_example():
    # Four observers and twelve units, from "Computing Krippendorff's Alpha-Reliability" (2011).
    units = [
        "111",
        "2232",
        "3333",
        "3333",
        "2222",
        "1234",
        "4444",
        "1121",
        "2222",
        "555",
        "11",
        "3",
    ]
    answers = [[(int(value),) for value in unit] for unit in units]
    assert agreement.alpha(answers) == pytest.approx(0.743, abs=5e-4)


def test_alpha_is_unknown_when_everyone_always_says_the_same():
    assert agreement.alpha([[(1,), (1,)], [(1,), (1,)]]) is None


@pytest.fixture
def two_opinions(project, first, second):
    alike, unlike, alone = story.add(project, "Bridge down in Orlo", "Road gone, send food", "Hi")
    damage, needs, irrelevant = project.active_classes()
    saving.save(first, alike, [damage], [[0, 11]], seconds=4)
    saving.save(second, alike, [damage], [[0, 6]])
    saving.save(first, unlike, [damage], seconds=8)
    saving.save(second, unlike, [needs])
    saving.save(first, alone, [irrelevant], seconds=30)
    saving.save(second, alone, [])
    return unlike


def test_agreement_is_reported_overall_per_pair_and_by_confusion(two_opinions, manager, api):
    report = api(manager).get("/api/projects/flood/agreement/").json()
    figures = {"comparisons": 2, "same_classes": 0.5, "alpha": 0, "word_f1": pytest.approx(2 / 3)}
    assert report["overall"] == report["people"]["first"] == figures
    assert report["pairs"] == [{"people": ["first", "second"], **figures}]
    assert report["confused"] == [{"classes": ["damage", "needs"], "count": 1}]


def test_a_ruling_closes_a_case_without_flattering_the_agreement(two_opinions, project, second):
    before = reviewing.measure_agreement(project)
    assert list(reviewing.open_cases(project)) == [two_opinions.wording]
    second.role = "reviewer"
    saving.save(second, two_opinions, classes.named(project, ["damage"]), ruling=True)
    assert not reviewing.open_cases(project)
    assert reviewing.measure_agreement(project) == before


def test_a_manager_sees_each_persons_pace_and_skips(two_opinions, project):
    work = reviewing.work(project, reviewing.measure_agreement(project))
    rows = {str(row.member.user): (row.member.saves, row.skips, row.seconds) for row in work}
    assert rows == {"first": (3, 0, 8), "second": (2, 1, None), "manager": (0, 0, None)}


def test_a_flag_is_a_case_until_a_reviewer_dismisses_it(project, first, manager, api):
    [post] = story.add(project, "Is this real?")
    flags.add(first, post, "Looks old")
    [case] = api(manager).get("/api/projects/flood/review/").json()
    assert (case["id"], case["flags"][0]["comment"]) == ("t0", "Looks old")
    assert api(first).delete("/api/projects/flood/flags/t0/").status_code == 403
    api(manager).delete("/api/projects/flood/flags/t0/")
    assert api(manager).get("/api/projects/flood/review/").json() == []
