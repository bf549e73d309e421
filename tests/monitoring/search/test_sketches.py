import numpy as np
import pytest

from learning.interface import unit
from monitoring.search.scoring import Probe, similarities
from monitoring.search.sketches import Direction, Sketches


@pytest.mark.parametrize("size", [32, 384, 1000])
def test_sketches_estimate_products_however_much_the_vectors_share(size):
    random = np.random.default_rng(0)
    vectors = unit(random.normal(size=(3000, size)) + 2).astype(np.float32)
    towards = unit(random.normal(size=size)).astype(np.float32)
    sketches = Sketches.unpack(Sketches.of(np.arange(3000), vectors).pack())
    rough, exact = sketches.products(Direction.of(towards)), vectors @ towards
    assert np.corrcoef(rough, exact)[0, 1] > 0.72
    assert np.polyfit(exact, rough, 1)[0] == pytest.approx(1, abs=0.12)
    assert rough.mean() == pytest.approx(exact.mean(), abs=0.1 * float(exact.std()))


def test_the_six_similarities_are_the_mean_and_the_greatest_cosine_with_each_part():
    axes = np.eye(4, dtype=np.float32)
    post, groups = np.array([[0.8, 0.6, 0, 0]]), [axes[:2], axes[1:], axes[3:]]
    assert similarities(post, groups)[0] == pytest.approx([0.7, 0.8, 0.2, 0.6, 0, 0])
    assert Probe(groups).scores(post, np.zeros(1)) == pytest.approx(2.3 / 6)
