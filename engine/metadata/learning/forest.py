"""Decision trees as plain arrays, so that using them needs neither scikit-learn nor a pickle."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array

DEPTH = 16


@dataclass(frozen=True)
class Forest:
    """Each array but `roots` has a row for every node of every tree."""

    roots: Array
    feature: Array
    threshold: Array
    children: Array  # at or under the threshold, and over it; a leaf names itself twice
    shares: Array  # of each class, in 255ths

    def chances(self, features: Array) -> Array:
        """A row for each row of `features`, and a column for each class."""
        features = features.astype(np.float32)  # as in fitting, so that a value at a threshold goes the same way
        rows = np.arange(len(features))[:, None]
        nodes = np.tile(self.roots, (len(features), 1))
        for _ in range(DEPTH):
            over = features[rows, self.feature[nodes]] > self.threshold[nodes]
            nodes = self.children[nodes, over.view(np.uint8)]
        return np.asarray(self.shares[nodes].mean(axis=1) / 255)


def fit_forest(features: Array, classes: Array, weights: Array, class_count: int) -> Forest:
    from sklearn.ensemble import ExtraTreesClassifier

    fitted = ExtraTreesClassifier(64, max_depth=DEPTH, min_samples_leaf=3, max_features=0.3, random_state=0)
    trees = [each.tree_ for each in fitted.fit(features, classes, weights).estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        pairs = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(pairs < 0, np.arange(tree.node_count)[:, None], pairs))
    shares = np.zeros((sum(map(len, children)), class_count))
    shares[:, fitted.classes_] = np.vstack([tree.value[:, 0] for tree in trees])
    return Forest(
        roots.astype(np.int32),
        np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.uint8),
        np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        np.vstack(children).astype(np.int32),
        np.round(255 * shares).astype(np.uint8),
    )
