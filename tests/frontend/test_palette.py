from annotation import classes, projects
from frontend import palette


def colours(project):
    with palette.of(project):
        return {each.name: palette.colour(each) for each in project.classes.all()}


def test_each_project_starts_at_the_first_colour_and_a_class_keeps_its_own(project, manager):
    other = projects.create(name="Storm", manager=manager.user)
    first = classes.add(other, "roads")
    classes.add(project, "shelter")
    second = classes.add(other, "water")
    assert colours(other) == {"roads": "c0", "water": "c1"}

    classes.move(second, -1)
    classes.add(other, "food")
    classes.merge(first, second)
    assert colours(other) == {"roads": "c0", "water": "c1", "food": "c2"}
