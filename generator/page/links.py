"""The links between the documents that a page publishes."""

import numpy as np

from generator.page.catalogue import Catalogue
from generator.page.packet import pack


def link_blocks(catalogue: Catalogue, allowance: float) -> tuple[dict[str, str], list[str]]:
    """How many links each document has, and their targets; or a notice, if they do not fit."""
    numbers = {document.id: number for number, document in enumerate(catalogue.documents)}
    rows = [[numbers[link] for link in one.links if link in numbers] for one in catalogue.documents]
    if not any(rows):
        return {}, []
    block = pack(None, [np.array(list(map(len, rows))), np.array([target for row in rows for target in row])])
    return ({"links": block}, []) if len(block) <= allowance else ({}, ["links between pages are left out"])
