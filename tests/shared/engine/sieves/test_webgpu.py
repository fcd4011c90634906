"""The WebGPU sieve gives exactly the processor's finds, on lavapipe or on whatever GPU is here."""

from types import SimpleNamespace

import numpy as np
import pytest

from beggar.engine.exact import general
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.searcher import general_searcher
from beggar.engine.sieves.gpu import host
from beggar.engine.sieves.webgpu.driver import one_for_each_gpu
from beggar.game.cards import CAMICIA, STANDARD, Deck
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from support.gpus import WEBGPU, fresh_gpus, need_an_adapter, untested
from support.known import LOOPY, SMALL


@pytest.fixture(scope="module", autouse=True)
def one_process():
    need_an_adapter()
    with fresh_gpus():
        yield


def agreed_finds(setup, start, count, threshold):
    finds = untested("webgpu", WEBGPU, setup).search(start, count, threshold)
    assert finds == best_searcher(setup).search(start, count, threshold)
    return finds


@pytest.mark.parametrize(
    ("start", "count"),
    [
        (0, 1),
        (12345, 17),
        (7, 4097),
        (2**32 - 9001, 20_000),
        (2**64 - 5, 70),
        (2**128 - 9000, 9000),
        (2**128 - 1, 1),
    ],
)
def test_standard_deals_at_the_edges_of_ranges_blocks_and_seeds(start, count):
    for threshold in 0, 74, 300, 1000:
        agreed_finds(Setup(), start, count, threshold)


def test_many_standard_deals(full):
    assert len(agreed_finds(Setup(), 2**32 - 2**17, 2**26 if full else 2**19, 1500)) > 400


def test_a_game_is_found_at_exactly_its_length():
    assert agreed_finds(Setup(), 26738245 - 20, 41, 3449) == [(26738245, 3449, False)]
    assert agreed_finds(Setup(), 26738245 - 20, 41, 3450) == []


def test_little_passes_that_is_not_wanted():
    passed = untested("webgpu", WEBGPU, Setup()).sieve(0, 50_000, 1000)
    assert general.play_seeds(Setup(), 0, passed)["cards"].min() > 1000 - 120


def test_the_small_decks_sixteen_loops_pass_at_any_threshold():
    """A seed names each of them about once in 3.5 million, so the processor says where to look."""
    seeds, start = {}, 0
    while len(seeds) < 16:
        seeds |= {
            deal_of(SMALL, find.seed): find.seed for find in best_searcher(SMALL).search(start, 2**22, 10**9)
        }
        start += 2**22
    for seed in seeds.values():
        assert seed in [find.seed for find in agreed_finds(SMALL, max(0, seed - 2000), 5000, 10**9)]
    assert any(find.is_loop for find in agreed_finds(SMALL, 0, 2**20, 300))


def test_a_deck_full_of_loops():
    assert sum(find.is_loop for find in agreed_finds(LOOPY, 0, 500, 10**9)) > 10


@pytest.mark.parametrize(
    "counts",
    [
        (62, 0, 0, 0, 1),  # gaps as long as a deck can have
        (61, 1, 0, 0, 1),
        (58, 2, 1, 1, 1),
        (47, 4, 4, 4, 4),
        (0, 4, 4, 4, 4),
        (30, 0, 0, 0, 16),
        (21, 5, 0, 3, 1),
        (1, 1, 0, 0, 0),
        CAMICIA.counts,
    ],
)
def test_decks_at_the_limits(counts):
    setup = Setup(deck=Deck(counts))
    lengths = [game.cards for game in general_searcher(setup).search(7, 3000, 0)]
    for threshold in {2 * setup.deck.plain + 2, *np.quantile(lengths, [0.5, 0.95, 1]).astype(int).tolist()}:
        agreed_finds(setup, 7, 3000, threshold)


def test_knockout_for_two():
    assert agreed_finds(Setup("knockout", 2, STANDARD), 0, 20_000, 1000)


def test_an_overflow_of_the_buffer_loses_nothing(monkeypatch):
    monkeypatch.setattr(host, "ROOM", 3)
    assert len(agreed_finds(Setup(), 0, 5000, 900)) > 20 * host.ROOM


def test_a_gpu_that_is_listed_for_each_way_to_drive_it_is_kept_once():
    def adapter(backend, model, driver="NVIDIA"):
        return SimpleNamespace(
            info={"backend_type": backend, "vendor_id": 1, "device_id": model, "vendor": driver}
        )

    twins, only_here = [adapter("Vulkan", 7), adapter("Vulkan", 7)], adapter("D3D12", 8)
    found = [adapter("D3D12", 7), adapter("D3D12", 7), only_here, *twins, adapter("Vulkan", 7, "NVK")]
    assert one_for_each_gpu(found) == [*twins, only_here]
