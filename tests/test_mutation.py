import random
from collections import Counter

import pytest
from mutation import SETS, has_filling, is_harmless, judge, mutations

from gadgetry.reductions.tiles.claims import combinations_of

every_set = pytest.mark.parametrize("tile_set", SETS, ids=lambda tile_set: tile_set.name)


@every_set
def test_a_sample_of_mutants_is_rejected_or_harmless(tile_set):
    rng = random.Random(4)
    outcomes = Counter(
        judge(tile_set, gadget, *change)
        for gadget in tile_set.gadgets
        for change in rng.sample(list(mutations(gadget)), 6)
    )
    assert outcomes["MISSED"] == 0
    assert outcomes["rejected"] > 0


@every_set
def test_plain_search_confirms_every_shipped_claim(tile_set):
    kit = tile_set.kit
    for gadget in tile_set.gadgets:
        found = {
            combination
            for combination in combinations_of(kit.all_fields(gadget))
            if has_filling(kit.trial(gadget, kit.by_port(gadget, combination), hostile=False))
        }
        assert found == gadget.claim, gadget.name


def test_the_second_method_can_fail():
    tile_set = SETS[0]
    wire, clause = (
        next(g for g in tile_set.gadgets if g.name.endswith(n)) for n in ("/straight", "2-straight")
    )
    assert not is_harmless(tile_set, wire, clause, tile_set)
