from jobs.batches import in_batches


def test_each_batch_follows_a_report_of_the_share_that_is_done():
    events = []
    for batch in in_batches("abcde", 2, events.append):
        events.append(batch)
    assert events == [0, "ab", 0.4, "cd", 0.8, "e"]


def test_nothing_makes_no_batch():
    assert list(in_batches([], 2)) == []
