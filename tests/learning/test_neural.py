import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from jobs.problem import Problem
from learning import metrics, neural
from learning.interface import ClassInfo, Dataset, Example

CUES = {
    "damage": ["bridge collapsed", "road cracked", "roof gone"],
    "injured": ["people hurt", "child wounded", "many dead"],
    "supplies": ["need water", "send food", "bring tents"],
}
FILLER = ["in", "town", "today", "the", "near", "river", "update", "says", "radio", "now"]
CLASSES = [ClassInfo(name) for name in CUES]


def posts(count, seed, cues_each=1):
    random = np.random.default_rng(seed)
    made = []
    for _ in range(count):
        classes = sorted(random.choice(3, random.integers(cues_each) + 1, replace=False).tolist())
        cue = " ".join(random.choice(CUES[CLASSES[index].name]) for index in classes).split()
        before, after = (random.choice(FILLER, random.integers(4)).tolist() for _ in range(2))
        rationale = tuple(range(len(before), len(before) + len(cue)))
        made.append(Example((*before, *cue, *after), tuple(classes), rationale))
    return made


TRAIN = [e if n % 2 else replace(e, rationale=None) for n, e in enumerate(posts(120, seed=0))]
DATA = Dataset(CLASSES, TRAIN, valid=posts(30, seed=1))
TEST = posts(60, seed=2)
TEXTS = [example.tokens for example in TEST]


@pytest.fixture(scope="module")
def train(encoder, tmp_path_factory):
    def run(
        kind="fac-bert", data=DATA, report=lambda *_: None, start_from=None, teachers=(), **settings
    ):
        folder = tmp_path_factory.mktemp("model")
        settings = neural.Settings(encoder, **{"epochs": 15} | settings)
        neural.train(kind, data, settings, folder, report, start_from, teachers)
        return folder

    return run


@pytest.fixture(scope="module")
def folder(train):
    return train()


@pytest.fixture(scope="module")
def model(folder):
    return neural.load(folder)


def scores_of(model, examples=TEST):
    classes = [ClassInfo(name) for name in model.card.classes]
    return metrics.evaluate(model, examples, classes, model.card.multi_label)


def test_fac_bert_learns_classes_and_rationales_and_attends_to_them(model):
    scores = scores_of(model)
    assert scores.macro_f1 > 0.95
    assert scores.token_f1 > 0.9
    assert scores.attention_token_f1 > 0.9
    assert scores.comprehensiveness > 0.4
    assert scores.sufficiency < 0.05
    assert model.suggests_rationales


def test_a_text_gets_the_same_answer_whatever_is_read_beside_it(model):
    texts = [example.tokens for example in DATA.train[:20]]
    for text, together in zip(texts, model.read(texts), strict=True):
        assert model.read([text])[0].scores == pytest.approx(together.scores, abs=1e-6)


def test_the_two_phase_schedule_trains_the_tagger_first(train):
    stages = []
    folder = train(schedule="two-phase", report=lambda stage, _: stages.append(stage))
    assert stages.index("Training the tagger") < stages.index("Training")
    assert scores_of(neural.load(folder)).token_f1 > 0.9


@pytest.mark.parametrize("kind", ["bert2bert", "raclc"])
def test_a_second_stage_sees_nothing_but_the_rationale(train, kind):
    model = neural.load(train(kind))
    assert scores_of(model).macro_f1 > 0.95
    [one], [other] = (model.read([(word, "need", "water")]) for word in ("town", "radio"))
    assert one.rationale == other.rationale == (1, 2)
    assert np.array_equal(one.scores, other.scores)


def test_raclc_puts_a_post_beside_its_rationale(train, model):
    raclc = neural.load(train("raclc"))
    post, same, other = raclc.vectors([("now", "send", "food"), ("send", "food"), ("roof", "gone")])
    assert post @ post == pytest.approx(1)
    assert post @ same > post @ other + 0.2
    with pytest.raises(Problem, match="Train raclc"):
        model.vectors(TEXTS)


def test_a_post_may_have_several_classes(train):
    data = Dataset(CLASSES, posts(150, 0, cues_each=2), posts(40, 1, cues_each=2), multi_label=True)
    assert scores_of(neural.load(train(data=data)), posts(60, 2, cues_each=2)).accuracy > 0.85


def test_a_few_labels_do_with_no_rationale_no_valid_post_and_a_class_unseen(train):
    few = [replace(e, rationale=None) for e in TRAIN if e.classes != (2,)][:20]
    model = neural.load(train(data=Dataset(CLASSES, [*few, Example((), (0,), ())])))
    readings = model.read(TEXTS)
    assert {reading.classes for reading in readings} == {(0,), (1,)}
    assert all(reading.rationale == metrics.top_attention(reading) != () for reading in readings)
    assert not model.suggests_rationales


def test_empty_and_strange_texts_are_read(model):
    assert model.read([]) == []
    empty, strange = model.read([(), ("地", "🌊", "\u200b", "x" * 5000)])
    assert (empty.rationale, len(empty.attention), len(strange.attention)) == ((), 0, 4)
    assert empty.scores.sum() == pytest.approx(1) == strange.attention.sum()


def test_a_post_longer_than_the_window_is_learned_from_and_read_to_its_end(train):
    long = Example((*FILLER * 60, "need", "water"), (2,), (600, 601))
    model = neural.load(train(data=replace(DATA, train=[*TRAIN, long])))
    tents, roof = (
        model.read([(*FILLER * 30, *end)])[0] for end in [("bring", "tents"), ("roof", "gone")]
    )
    assert len(tents.attention) == 302
    assert tents.scores[2] > roof.scores[2]
    assert tents.scores[0] < roof.scores[0]


def test_it_learns_in_the_reduced_precision_that_some_hardware_has(train, monkeypatch):
    monkeypatch.setattr("learning.neural.weights.has_bfloat16", lambda device: True)
    assert scores_of(neural.load(train(epochs=4))).macro_f1 > 0.9


def test_a_training_is_bounded_however_many_labels_there_are():
    from learning.neural.fitting import steps_for

    steps = [steps_for(posts, neural.Settings()) for posts in (0, 20, 600, 2064, 10**5)]
    assert steps == [0, 30, 150, 195, 800]


def test_the_seed_decides_the_model(train):
    first, again, other = (
        neural.load(train(seed=seed, epochs=1)).read(TEXTS[:1])[0].scores for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_progress_rises_steadily_to_the_whole(train):
    shares = []
    train("bert2bert", report=lambda _, share: shares.append(share))
    assert shares == sorted(shares)
    assert (shares[0], shares[-2]) == (0, pytest.approx(1))
    assert np.diff(shares).max() < 0.15


def test_a_cancelled_training_leaves_no_model(model, tmp_path):
    def cancel(_, share):
        if share > 0.99:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        neural.train(
            "fac-bert", DATA, neural.Settings(model.card.encoder, epochs=1), tmp_path, cancel
        )
    with pytest.raises(Problem, match="no complete model"):
        neural.load(tmp_path)


def test_another_event_keeps_the_tagger_and_the_classes_of_the_same_name(train, folder):
    classes = [
        ClassInfo("Supplies"),
        ClassInfo("casualties", keywords=("people hurt", "many dead")),
    ]
    model = neural.load(train(data=Dataset([*classes, CLASSES[0]], []), start_from=folder))
    renumbered = [replace(example, classes=(2 - example.classes[0],)) for example in TEST]
    scores = scores_of(model, renumbered)
    assert scores.macro_f1 > 0.85
    assert scores.token_f1 > 0.9
    assert model.suggests_rationales


@pytest.mark.parametrize(
    "settings", [{"epochs": 0}, {"seed": -1}, {"alignment": float("nan")}, {"schedule": "slow"}]
)
def test_bad_settings_say_what_to_choose(settings):
    with pytest.raises(Problem, match="Choose"):
        neural.Settings(**settings)


def test_training_needs_labels_and_a_known_kind(train):
    with pytest.raises(Problem, match="Label some posts"):
        train(data=Dataset(CLASSES, []))
    with pytest.raises(Problem, match="fac-bert, bert2bert, raclc"):
        train("gpt")


def test_serving_a_model_imports_no_torch(folder):
    script = (
        "import sys, pathlib, learning.neural as neural;"
        "print(neural.load(pathlib.Path(sys.argv[1])).read([('need', 'water')])[0].classes,"
        "{'torch', 'transformers'} & set(sys.modules))"
    )
    root = Path(neural.__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", script, folder], cwd=root, text=True)
    assert printed == "(2,) set()\n"


@pytest.fixture
def exported(folder, tmp_path):
    (tmp_path / "exported").mkdir()
    for file in neural.portable_files(folder):
        shutil.copy(file, tmp_path / "exported")
    return tmp_path / "exported"


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_an_import_reads_alike_and_takes_no_graph_or_pointer_to_code(model, exported, tmp_path):
    (exported / "first.onnx").write_text("not a graph")
    (exported / "code.py").write_text("")
    pointers = ["auto_map", "attn_implementation", "_attn_implementation_internal"]
    edit(exported / "encoder.json", **dict.fromkeys(pointers, "elsewhere"))

    assert neural.rebuild(exported, tmp_path / "imported") == model.card
    for own, theirs in zip(
        model.read(TEXTS), neural.load(tmp_path / "imported").read(TEXTS), strict=True
    ):
        assert np.array_equal(own.scores, theirs.scores)
    assert not (tmp_path / "imported" / "code.py").exists()
    assert "elsewhere" not in (tmp_path / "imported" / "encoder.json").read_text()


DAMAGE = {
    "no card": lambda folder: (folder / "card.json").unlink(),
    "cut weights": lambda folder: (folder / "first.safetensors").write_bytes(b"12345678"),
    "an unknown kind": lambda folder: edit(folder / "card.json", kind="gpt"),
    "other classes": lambda folder: edit(folder / "card.json", classes=["one", "two"]),
    "no temperature": lambda folder: edit(folder / "card.json", calibration={"temperature": 0}),
    "endless layers": lambda folder: edit(folder / "encoder.json", num_hidden_layers=10**6),
    "a vast width": lambda folder: edit(folder / "encoder.json", hidden_size=2**19),
    "not an encoder": lambda folder: edit(folder / "encoder.json", model_type="vit"),
    "too wide a window": lambda folder: edit(folder / "frame.json", window=500),
    "a link": lambda folder: (folder / "frame.json").symlink_to(
        (folder / "frame.json").rename(folder.parent / "outside.json")
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_import_is_refused_and_leaves_nothing(exported, tmp_path, damage):
    DAMAGE[damage](exported)
    with pytest.raises(Problem, match="Export it again"):
        neural.rebuild(exported, tmp_path / "imported")
    assert not (tmp_path / "imported").exists()


@pytest.mark.real_encoder
def test_the_default_encoder_learns_meanings_that_no_spelling_gives_away(tmp_path):
    unseen = {
        "damage": ["building destroyed", "highway ruined", "walls crumbled"],
        "injured": ["victims killed", "survivors bleeding", "three fatalities"],
        "supplies": ["donate rice", "provide blankets", "deliver bread"],
    }
    data = replace(DATA, train=TRAIN[:64])
    neural.train("fac-bert", data, neural.Settings(epochs=3), tmp_path, lambda *_: None)
    test = [
        Example(("radio", "says", *cue.split(), "today"), (index,), (2, 3))
        for index, cues in enumerate(unseen.values())
        for cue in cues
    ]
    scores = scores_of(neural.load(tmp_path), test)
    assert scores.accuracy > 0.75
    assert scores.token_f1 > 0.85


def test_it_learns_priorities_and_carries_them_to_another_event(train, tmp_path):
    def levels(examples):
        return [
            replace(e, priority=0.25 + (e.classes == (1,)) / 4 + ("now" in e.tokens) / 2)
            for e in examples
        ]

    folder = train(data=Dataset(CLASSES, levels(TRAIN), levels(DATA.valid)))
    neural.rebuild(folder, tmp_path / "imported")
    carried = train(data=Dataset(CLASSES[:2], []), start_from=folder)
    for each in (tmp_path / "imported", carried):
        read = [reading.priority for reading in neural.load(each).read(TEXTS)]
        assert np.corrcoef(read, [e.priority for e in levels(TEST)])[0, 1] > 0.7


def test_a_teacher_passes_on_what_the_labels_do_not_say(train, folder, monkeypatch):
    monkeypatch.setattr("learning.neural.teaching._SOFT_LABELS", 20)
    # The student's classes are in another order, and its labels are noise.
    noise = [Example(e.tokens, (n % 3,)) for n, e in enumerate(TRAIN)]
    student = neural.load(train(data=Dataset(CLASSES[::-1], noise), teachers=[folder]))
    glances = student.stages.glance(TEXTS)
    right = [
        2 - g.evidence[:3].argmax() == e.classes[0] for g, e in zip(glances, TEST, strict=True)
    ]
    assert np.mean(right) > 0.9


def test_a_teacher_of_other_classes_shapes_the_hidden_states(train, folder):
    from learning.neural import weights

    def states(source):
        network = weights.restore(source, neural.Card.load(source), "first")
        outputs, real = weights.read(network, neural.load(source).stages.cutter, TEXTS, layers=True)
        return outputs["layers"][real].detach()

    other = [Example(e.tokens, (int("now" in e.tokens),)) for e in TRAIN]
    data = Dataset([ClassInfo("later"), ClassInfo("now")], other)
    alone, taught = (train(data=data, epochs=5, teachers=own) for own in ([], [folder]))
    distance = {each: (states(each) - states(folder)).square().mean() for each in (alone, taught)}
    assert distance[taught] < 0.9 * distance[alone]
