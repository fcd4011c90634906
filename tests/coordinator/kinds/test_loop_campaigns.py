"""Loop campaigns, with real searching and no sockets."""

import json

import pytest

from beggar.engine.loops.mutants import MAX_PARENTS
from beggar.game import reference
from beggar.game.cards import CAMICIA, Deck, read_deal, write_deal
from beggar.game.records import LOOPS
from beggar.game.rules import MAX_DECK, Setup
from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar.protocol.messages import MAX_CYCLES, MAX_MESSAGE_BYTES, Relative, Unit, Wait
from beggar.work.kinds import KINDS, kind_of
from beggar.work.loops import collecting
from beggar_client.volunteer.held_unit import HeldUnit, Progress
from beggar_coordinator.kinds import registry
from beggar_coordinator.kinds.loops import renewing
from beggar_coordinator.leasing import issuing
from beggar_coordinator.reports import scoreboard, standing
from beggar_coordinator.results import auditing, salvage, settling, wire
from beggar_coordinator.results.replay import replay
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import campaigns, finds, game_lists, games, hunts, units, volunteers
from support.known import SMALL
from support.project import Project

CAMICIA_CYCLES = {
    reference.play(read_deal(loop.deal)).family for loop in LOOPS if Deck.of(loop.deal) == CAMICIA
}


def search(unit, count=None, progress=None):
    count, (done, finds, relatives) = count or unit.count, progress or Progress()
    walker = kind_of(unit).walker(unit, finds, relatives)
    seeds = unit.first_seed + done, count - done
    new = walker.search(kind_of(unit).searcher(unit), *seeds, unit.threshold_for(count))
    finds += tuple((seed - unit.first_seed, *rest) for seed, *rest in new)
    return HeldUnit(unit, Progress(count, finds, walker.relatives(count)))


def even_cycles(held):
    return [each.deal for each in held.progress.relatives if each.deal in CAMICIA_CYCLES]


class Hunt(Project):
    """Campaign 2 hunts loops, and is the only one running."""

    def __init__(self, deck=CAMICIA, unit_seconds=0.04):
        super().__init__(unit_seconds=unit_seconds)
        campaigns.change(self.store, 1, paused=True)
        registry.open_campaign(self.store, Setup(deck=deck), 1, self.now, "loops")
        self.store.run("UPDATE campaigns SET base_seed = ? WHERE id = 2", str(2**100 + 5))
        self.renew()

    def renew(self):
        renewing.prepare(self.store, campaigns.get(self.store, 2), self.chance)()(self.store)

    def join(self, **changes):
        return super().join(**{"deal_functions": tuple(KINDS)} | changes)

    def send(self, machine, held, **changes):
        """The result is replayed against the unit as the coordinator now knows it."""
        self.now += self.settings.unit_seconds
        result = held.as_result().model_copy(update=changes)
        unit = issuing.as_message(self.store, units.get(self.store, result.unit))
        return self.judge(machine, result, wire.unpack_answer(wire.pack_answer(replay(unit, result))))

    def work(self, machine):
        return self.send(machine, search(self.lease(machine)))

    def listed(self):
        return {
            each.game.family: each.volunteer
            for each in game_lists.search(self.store, {}, True, "cards", 99, 0)
        }


@pytest.fixture
def hunt():
    yield (project := Hunt())
    project.check()


def test_each_even_cycle_is_listed_once_under_its_first_finder():
    hunt = Hunt(unit_seconds=0.2)
    ann, bo = hunt.join(name="Ann"), hunt.join(name="Bo")
    first, second = search(hunt.lease(ann)), search(hunt.lease(bo))
    anns, bos = set(even_cycles(first)), set(even_cycles(second))
    assert anns & bos
    for machine, held in ((ann, first), (bo, second)):
        assert hunt.send(machine, held).credit == held.unit.count
        told = standing.standing(hunt.store, Key(), machine.volunteer, held.unit.id, hunt.now)
        assert (told.campaign, told.new_loops) == ("loop hunt, camicia deck", 0)  # all are published
    finders = dict.fromkeys(bos, bo.volunteer) | dict.fromkeys(anns, ann.volunteer)
    assert hunt.listed() == finders and told.loops == 0
    assert {
        each.game.family: each.volunteer for each in finds.latest(hunt.store, finds.Kind.LOOP, 99)
    } == finders
    for listed in (told.games, standing.leaders(hunt.store, hunt.now).games):
        assert {reference.play(read_deal(game.deal)).family: game.volunteer for game in listed} == finders

    shown = scoreboard.project_json(hunt.store, Key(), hunt.now)["campaigns"][1]
    assert (shown["kind"], shown["loops"]) == ("loops", 0)
    longest = max(reference.play(read_deal(name)).tricks for name in finders)
    assert shown["longest_cycle"]["cycle_tricks"] == longest and shown["longest_cycle"]["published"]
    hunt.check()


def test_past_the_limit_only_a_cycle_longer_than_all_is_listed(hunt, monkeypatch):
    monkeypatch.setattr(games, "KEPT_LOOPS", 1)
    volunteer, campaign = hunt.join().volunteer, campaigns.get(hunt.store, 2)
    for loop in (LOOPS[5], LOOPS[4], LOOPS[0], LOOPS[6]):
        games.keep_cycle(hunt.store, campaign, volunteer, reference.play(read_deal(loop.deal)), hunt.now)
    assert [each.game.cycle_tricks for each in games.longest_cycles(hunt.store, 2, 9)] == [84, 36]


def with_relative(held, **changes):
    first, *rest = held.progress.relatives
    return {"relatives": (first.model_copy(update=changes), *rest)}


def with_marks(held, change):
    return {"candidates": tuple(change(offset, mark) for offset, mark in held.as_result().candidates)}


STANDARD_LOOP = reference.play(read_deal(LOOPS[1].deal))
LIES = {
    "a deal that ends": (lambda held: with_relative(held, deal="J-/--"), "wrong_relative"),
    "a loop from elsewhere": (
        lambda held: with_relative(held, deal=STANDARD_LOOP.family, cards=STANDARD_LOOP.cycle_cards),
        "wrong_relative",
    ),
    "a longer cycle": (lambda held: with_relative(held, cards=9999), "wrong_relative"),
    "a seed with no mutant": (
        lambda held: with_relative(held, offset=held.progress.relatives[0].offset + 1),
        "wrong_relative",
    ),
    "a seed past the end": (lambda held: with_relative(held, offset=2**62), "outside_range"),
    "a cycle twice": (lambda held: {"relatives": held.progress.relatives[:1] * 2}, "wrong_relative"),
    "too many cycles": (lambda held: {"relatives": held.progress.relatives[:1] * 501}, "too_large"),
    "a claim in `loops`": (lambda held: {"loops": ((0, 99),)}, "wrong_relative"),
    "higher marks": (lambda held: with_marks(held, lambda offset, mark: (offset, mark + 1)), "wrong_length"),
    "other seeds": (lambda held: with_marks(held, lambda offset, mark: (offset // 2, mark)), "wrong_length"),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_false_claim_earns_nothing_and_lists_nothing(hunt, lie):
    held, (changes, code) = search(hunt.lease(cheat := hunt.join()), 200_000), LIES[lie]
    receipt = hunt.send(cheat, held, **changes(held))
    assert (receipt.code, hunt.credit(cheat), hunt.listed()) == (code, 0, {})
    assert not hunts.has_offers(hunt.store, 2)


def test_a_skipped_range_earns_nothing_and_is_leased_again(hunt):
    unit = hunt.lease(cheat := hunt.join())
    receipt = hunt.send(cheat, search(unit, unit.count // 2), count=unit.count)
    assert (receipt.code, hunt.credit(cheat)) == ("too_few", 0)
    assert hunt.lease(hunt.join()).start == unit.start


@pytest.mark.parametrize("skips", [False, True])
def test_an_audit_has_the_parents_of_its_unit_and_catches_a_small_skip(hunt, skips):
    held = search(hunt.lease(machine := hunt.join()))
    candidates = tuple(each for n, each in enumerate(held.as_result().candidates) if n % 15 or not skips)
    assert hunt.send(machine, held, candidates=candidates).credit
    hunt.renew()
    own = auditing.next_own_audit(hunt.store, hunt.settings, hunt.chance, hunt.now + 1)
    auditing.finish_own_audit(hunt.store, own, own.search(), hunt.now)
    assert hunt.credit(machine) == (0 if skips else held.unit.count)


def test_established_peers_audit_each_other_and_pass():
    hunt = Hunt(unit_seconds=0.002)
    machines = hunt.join(), hunt.join()
    for number in range(28):
        assert hunt.work(machines[number % 2]).credit
        if number % 7 == 0:
            hunt.renew()
    assert hunt.sql("SELECT count(*) > 2 FROM units WHERE purpose = 'audit' AND credit") == [(1,)]
    assert hunt.sql("SELECT * FROM refusals") == []
    hunt.check()


def test_new_parents_come_from_what_was_found_and_units_keep_their_own(hunt):
    slow, quick = hunt.join(), hunt.join()
    held, reported = search(hunt.lease(slow)), search(hunt.lease(quick))
    hunt.send(quick, reported)
    hunt.renew()
    hunt.renew()
    newer = set(hunt.lease(quick).parents) - set(held.unit.parents)
    assert newer and newer <= {each.deal for each in reported.progress.relatives}
    assert hunt.send(slow, held).credit == held.unit.count


def test_a_submitted_loop_of_the_deck_becomes_a_parent_and_stays_its_submitters():
    hunt, loop = Hunt(SMALL.deck), reference.play(read_deal("------K-J-/-J--K-Q-Q-"))
    taking_submissions = registry.open_campaign(hunt.store, SMALL, 1, hunt.now)
    for campaign, game in ((taking_submissions, loop), (campaigns.get(hunt.store, 1), STANDARD_LOOP)):
        games.keep_family(hunt.store, campaign, finds.Finder(None, "Sam"), game, hunt.now)
    hunt.renew()
    assert hunt.lease(hunt.join()).parents == (write_deal(loop.deal),)
    games.keep_cycle(hunt.store, campaigns.get(hunt.store, 2), hunt.join().volunteer, loop, hunt.now)
    assert hunt.listed() == {loop.family: None, STANDARD_LOOP.family: None}
    assert games.count_loops(hunt.store, 2) == 0


def test_parents_go_when_no_unit_needs_them_and_no_unit_spans_two_sets(hunt):
    lost = []
    for _ in range(3):
        lost.append(hunt.lease(hunt.join()))
        hunt.renew()
    hunt.now += 4 * DAY
    again = hunt.lease(machine := hunt.join())
    assert (again.start, again.count, again.parents) == (lost[0].start, lost[0].count, lost[0].parents)
    hunt.send(machine, HeldUnit(again))
    assert hunt.sql("SELECT count(*) FROM parents") == [(4,)]
    hunt.now += 8 * DAY
    settling.settle_some(hunt.store, hunt.now)
    hunt.renew()
    assert hunt.sql("SELECT count(*) FROM parents") == [(1,)]
    assert hunt.work(machine).credit


def test_a_unit_that_is_resumed_reports_what_it_had_found(hunt):
    unit = hunt.lease(machine := hunt.join())
    before = search(unit, unit.count - 1)
    resumed = search(unit, progress=before.progress)
    assert set(resumed.progress.relatives) >= set(before.progress.relatives) != set()
    assert hunt.send(machine, resumed).credit == unit.count


def test_a_full_result_keeps_the_even_cycles_and_puts_the_longest_first(hunt, monkeypatch):
    unit = hunt.lease(hunt.join())
    wanted = even_cycles(search(unit))
    monkeypatch.setattr(collecting, "MAX_CYCLES", len(wanted) + 2)
    names = [each.deal for each in search(unit).progress.relatives]
    assert len(wanted) > 1 and names[:-2] == wanted
    tricks = [reference.play(read_deal(name)).tricks for name in wanted]
    assert tricks == sorted(tricks, reverse=True)


def test_the_loops_of_a_result_whose_unit_is_unknown_are_still_listed(hunt):
    held = search(hunt.lease(machine := hunt.join()))
    result = held.as_result().model_copy(update={"unit": "f" * 16})
    plan = salvage.plan(hunt.store, machine.volunteer, result, is_refuted=False)
    plan.keep(hunt.store, plan.play(), hunt.now)
    assert hunt.listed() == dict.fromkeys(even_cycles(held), machine.volunteer) != {}


@pytest.mark.parametrize("tab", [False, True])
def test_a_machine_that_knows_only_random_deals_is_never_given_a_loop_unit(hunt, tab):
    machine = hunt.join(deal_functions=("beggar-deal-1",), tab=tab)
    hunt.work(hunt.join())  # so that an audit is waiting too
    assert isinstance(answer := hunt.lease(machine), Wait)
    assert ("browser" if tab else "upgrade") in answer.reason
    campaigns.change(hunt.store, 1, paused=False)
    assert {hunt.lease(machine).deal_function for _ in range(8)} == {"beggar-deal-1"}


def test_a_newcomer_starts_on_random_deals_and_then_has_both_kinds(hunt):
    campaigns.change(hunt.store, 1, paused=False)
    units_before = [hunt.lease(machine := hunt.join()) for _ in range(3)]
    assert [unit.campaign for unit in units_before] == [1, 1, 1]
    assert hunt.submit(machine, units_before[-1]).credit
    assert {hunt.lease(machine).campaign for _ in range(8)} == {1, 2}


def test_a_loop_unit_takes_a_minute_at_most():
    hunt = Hunt(unit_seconds=300)
    volunteers.set_pace(hunt.store, (machine := hunt.join()).id, 2, 1e9, 100, 10**12)
    assert hunt.lease(machine).count == 60 * 10**7


def test_a_hunt_out_of_seeds_goes_on_from_its_archive(hunt):
    hunt.work(machine := hunt.join())
    archive, loops = hunts.archive(hunt.store, 2), games.count_loops(hunt.store, 2)
    frontier = campaigns.get(hunt.store, 2).frontier
    hunt.store.run("UPDATE campaigns SET frontier = seeds WHERE id = 2")
    unit = hunt.lease(machine)
    hunt.store.run("UPDATE campaigns SET frontier = ? WHERE id = 2", frontier)  # for the check of the books
    assert (unit.campaign, hunts.archive(hunt.store, 3), games.count_loops(hunt.store, 3)) == (
        3,
        archive,
        loops,
    )
    assert hunt.send(machine, search(unit)).credit == unit.count


def test_the_largest_unit_and_result_fit_in_a_message(hunt):
    position = "-" * (MAX_DECK - 1) + "/J"
    unit = hunt.lease(hunt.join())
    largest = Unit.model_validate(unit.model_dump() | {"parents": (position,) * MAX_PARENTS})
    relatives = (Relative(offset=2**62, deal=position, cards=2**31),) * MAX_CYCLES
    result = HeldUnit(unit, Progress(2**62, ((2**62, 65, False),) * 10_000, relatives)).as_result()
    assert max(len(encode(message, Key())) for message in (largest, result)) < MAX_MESSAGE_BYTES


@pytest.mark.parametrize("kind", registry.KINDS)
def test_whoever_opens_a_camicia_campaign_is_told_who_solved_it(home, command, kind):
    done = command("campaign", "add", "--kind", kind, "--deck", "camicia", "--json", home=home)
    assert json.loads(done.stdout)["kind"] == kind
    assert "camicia deck is solved: N1k06 2026" in done.stderr


def test_a_loop_campaign_is_refused_where_there_can_be_none(home, command):
    def add(*options):
        return command("campaign", "add", "--kind", "loops", *options, home=home)

    assert "only under the classic rules" in add("--rules", "knockout").stderr
    assert "no court card" in add("--deck", "------").stderr
    assert "loop hunt, standard deck; running" in (done := add()).stdout and not done.stderr
    assert "already covers" in add().stderr


def test_a_hundredth_of_a_loop_unit_is_paid_for():
    hunt = Hunt(unit_seconds=2)
    unit = hunt.lease(machine := hunt.join())
    assert hunt.send(machine, search(unit, unit.count // 100)).credit == unit.count // 100
