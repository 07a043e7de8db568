"""Links as further terms: two documents are alike if one links to the other, or both to a third."""

import numpy as np
from scipy import sparse

from generator.arrays import Sparse, row_of_entries, unit_sparse_rows

# The share of links whose ends are alike in their words, and what links then weigh against words.
# Random links reach about 0.35, and at any weight they ruin the regions.
_AGREEMENT, _WEIGHT = (0.4, 0.9), (0, 1)
_BY_CHANCE, _PRIOR_LINKS = 0.35, 20
_JUDGED_LINKS = 2000


def with_links(terms: Sparse, links: Sparse) -> Sparse:
    """`links` is symmetric. A link to a much-linked document says little, as a common word does."""
    if not links.nnz or not (weight := np.interp(_agreement(terms, links), _AGREEMENT, _WEIGHT)):
        return terms
    degrees = np.diff(links.indptr)
    neighbourhoods = links + sparse.diags_array(np.sign(degrees).astype(np.float32))
    vectors = unit_sparse_rows(
        neighbourhoods @ sparse.diags_array(np.log((len(degrees) + 1) / (degrees + 1)))
    )
    return unit_sparse_rows(sparse.hstack([terms, np.sqrt(weight) * vectors], format="csr"))


def _agreement(terms: Sparse, links: Sparse) -> float:
    """How often a link leads to a document that is more like its origin than the average one is."""
    judged = slice(None, None, links.nnz // _JUDGED_LINKS + 1)
    origins, targets = terms[row_of_entries(links)[judged]], terms[links.indices[judged]]
    average = (origins @ terms.sum(axis=0) - 1) / (terms.shape[0] - 1)
    agreeing = np.count_nonzero(origins.multiply(targets).sum(axis=1) > np.maximum(average, 0))
    return float((agreeing + _BY_CHANCE * _PRIOR_LINKS) / (len(average) + _PRIOR_LINKS))
