"""The learned labeller, and the file that holds it."""

import io
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier

from engine.errors import FaultyFile
from engine.metadata.layout import Layout
from engine.metadata.learning.forest import DEPTH, fit_forest
from engine.metadata.learning.labeller import offer_labels
from engine.metadata.learning.storing import load_model, save_model
from engine.metadata.validation import load_reference
from engine.reading import read
from tests.support.pdfs import PROSE, make_pdf


def test_the_arrays_give_the_chances_that_scikit_learn_gives():
    features = np.random.default_rng(1).normal(size=(300, 6))
    classes = np.where(features[:, 0] * features[:, 1] > 0.2, 2, 0)  # one class is never seen
    fitted = ExtraTreesClassifier(64, max_depth=DEPTH, min_samples_leaf=3, max_features=0.3, random_state=0)
    expected = fitted.fit(features, classes, np.ones(300)).predict_proba(features + 0.1)
    chances = fit_forest(features, classes, np.ones(300), 3).chances(features + 0.1)
    assert np.allclose(chances[:, [0, 2]], expected, atol=0.005)
    assert not chances[:, 1].any()


def test_the_labeller_alone_finds_a_title_that_no_type_sets_off(tmp_path):
    title = ["Effects of dredging on the transport of fine", "sediment in shallow tidal estuaries"]
    lines = ["HSB-TR-84-12", *[""] * 6, *title, *[""] * 3, "Maria T. Okafor", "Daniel R. Reyes", *[""] * 3, "May 1984"]
    (tmp_path / "file").write_bytes(make_pdf(lines, PROSE))
    offers = list(offer_labels(Layout(read(tmp_path / "file", None)), load_model().labeller, load_reference()))
    best = {offer.field: offer.value for offer in sorted(offers, key=lambda offer: offer.strength)}
    assert best == {"title": " ".join(title), "authors": ("Maria T. Okafor", "Daniel R. Reyes")}


def saved(model):
    out = io.BytesIO()
    save_model(model, out)
    return out.getvalue()


def with_a_stray_branch():
    model = load_model()
    return saved(replace(model, labeller=replace(model.labeller, children=model.labeller.children + 1)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: pickle.dumps(print), "not a govharvest model"),
        (lambda: saved(load_model())[:5000], "damaged"),
        (with_a_stray_branch, "its trees are damaged"),
    ],
)
def test_a_faulty_model_is_refused_with_the_remedy(tmp_path, content, cause):
    (tmp_path / "model.npz").write_bytes(content())
    with pytest.raises(FaultyFile, match=f"model.npz: .*{cause}.*govharvest train"):
        load_model(tmp_path / "model.npz")
