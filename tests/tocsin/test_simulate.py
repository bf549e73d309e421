import orjson
import pytest
from click.testing import CliRunner

from annotation.models import Project
from tests import story
from tests.installation import Installation
from tocsin import cli


@pytest.fixture
def simulate(db, tmp_path, encoder):
    file = Installation(tmp_path).file

    def run(*options, pool=None):
        train = file("train.jsonl", pool or story.records(90))
        test = file("test.jsonl", story.records(30, first=500))
        arguments = ["simulate", train, "--test", test, "--encoder", encoder, *options]
        return CliRunner().invoke(cli.main, list(map(str, arguments)))

    return run


def test_it_prints_the_curve_as_json_and_stores_nothing(simulate):
    curve = orjson.loads(simulate("--labels", 35, "--json").stdout)["curve"]
    assert [point["labels"] for point in curve] == [10, 20, 30, 35]
    assert curve[-1]["macro_f1"] > 0.85
    assert 14 <= curve[-1]["rationales"] <= 17
    assert not Project.objects.exists()


def test_it_compares_strategies_over_seeds_in_a_table_and_a_picture(simulate, tmp_path):
    compared = ["--strategy", "margin", "--strategy", "random", "--runs", 2]
    result = simulate("--labels", 10, *compared, "--plot", tmp_path / "curves.svg")
    lines = result.stdout.splitlines()
    assert (lines[0], lines[4]) == ("margin", "random")
    assert "±" in lines[2]
    picture = (tmp_path / "curves.svg").read_text()
    assert all(word in picture for word in ("<svg", "margin", "random"))


def test_a_fine_tuned_model_is_scored_on_its_rationales_too(simulate):
    result = simulate("--labels", 40, "--model", "fac-bert", "--rationales", 8, "--json")
    (point,) = orjson.loads(result.stdout)["curve"]
    assert point["rationales"] == 8
    assert 0.3 < point["token_f1"] <= 1


def test_it_warns_of_a_short_pool_and_of_test_posts_in_it(simulate):
    pool = story.records(6, first=500) + story.records(9, split="test")
    result = simulate("--labels", 50, pool=pool)
    assert "ran out after 6 distinct posts" in result.stderr
    assert "6 test posts are in the pool too" in result.stderr


@pytest.mark.parametrize(
    ("options", "labelled", "cause"),
    [
        ([], False, "train.jsonl has no labelled posts"),
        (["--plot", "curves.txt"], True, "end its name with .svg"),
        (["--plot", "nowhere/curves.svg"], True, "there is no folder nowhere"),
    ],
)
def test_bad_input_ends_with_its_cause(simulate, options, labelled, cause):
    result = simulate("--labels", 10, *options, pool=story.records(9, labelled))
    assert result.exit_code == 1
    assert cause in result.stderr
