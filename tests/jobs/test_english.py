import pytest

from jobs.english import counted


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ((0, "post"), "0 posts"),
        ((1, "post"), "1 post"),
        ((1200, "post"), "1,200 posts"),
        ((1, "row is", "rows are"), "1 row is"),
        ((2, "row is", "rows are"), "2 rows are"),
    ],
)
def test_the_words_agree_with_the_count(given, said):
    assert counted(*given) == said
