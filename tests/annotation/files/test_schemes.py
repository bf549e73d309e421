"""Ready schemes: chosen for a new project, or recognised in a file."""

import pytest

from annotation import imports, projects, schemes
from annotation.schemes import TREC_IS

TYPES = [entry.name for entry in TREC_IS]


def actionable(project):
    return {each.name for each in project.active_classes() if each.actionable}


def test_the_trec_is_scheme_brings_its_types_several_a_post_and_priorities(api, manager):
    api(manager).post("/api/projects/", {"name": "Storm", "scheme": "trec-is"})
    made = projects.named("Storm")
    assert (made.multi_label, made.priorities, made.classes.count()) == (True, True, 25)
    assert actionable(made) == {
        *["GoodsServices", "SearchAndRescue", "MovePeople"],
        *["EmergingThreats", "NewSubEvent", "ServiceAvailable"],
    }
    assert made.classes.first().title == "Search and rescue"


def test_a_trec_is_file_sets_its_project_up_even_for_a_type_that_it_lacks(bring):
    rows = [
        {"text": f"post {name}", "labels": [name], "priority": "low"}
        for name in sorted(set(TYPES) - {"Location"})
    ]
    made = bring(rows, into="Storm").project
    assert (made.multi_label, made.priorities) == (True, True)
    assert list(made.classes.values_list(*schemes.Entry._fields)) == TREC_IS


def test_a_file_of_help_requests_keeps_its_spelling_and_gains_the_flag(bring):
    rows = [{"text": name, "label": name} for name in ("Non-serviceable", "Serviceable")]
    made = bring(rows, into="Quake").project
    assert actionable(made) == {"Serviceable"}
    assert not made.priorities


@pytest.mark.parametrize(
    "names", [["News", "Weather"], ["News", "Weather", "Advice", "Official", "Sport", "Arts"]]
)
def test_classes_that_only_share_names_with_a_scheme_are_left_alone(names):
    assert schemes.entries_for(names) == [schemes.Entry(name) for name in names]


def test_a_later_file_s_class_is_recognised_by_the_classes_already_there():
    assert schemes.entries_for(["MovePeople"], known=TYPES[-5:]) == [TREC_IS[2]]


def test_a_file_with_priorities_turns_them_on_and_says_so(project, bring):
    source = bring([{"text": "Need water", "label": "needs", "priority": "high"}])
    project.refresh_from_db()
    assert project.priorities
    assert imports.NOW_PRIORITIES in str(source.report)
