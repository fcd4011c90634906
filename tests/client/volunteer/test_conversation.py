"""What a volunteer says and keeps, with no socket. Its search is paused, so the tests give it its results."""

import asyncio
import logging
import shutil
from contextlib import ExitStack, closing, suppress
from types import SimpleNamespace

import pytest

from beggar.protocol.codec import ProtocolError
from beggar.protocol.messages import AskLeaders, Receipt, Refusal, Request, Wait, Welcome
from beggar_client.network.dialling import OfflineError
from beggar_client.settings.layers import Layers
from beggar_client.volunteer import volunteer as volunteer_module
from beggar_client.volunteer.held_unit import HeldUnit, Progress
from beggar_client.volunteer.home import Home
from beggar_client.volunteer.outbox import Outbox
from beggar_client.volunteer.volunteer import Volunteer
from support.peers import hello, standing, unit_for
from support.processes import PATIENCE

URL, PIN = "https://project.example", "0" * 32


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def start_volunteer(**flags):
            stack.close()
            home = stack.enter_context(closing(Home(tmp_path)))
            volunteer = Volunteer(home, Layers([tmp_path / "settings.toml"], {"device": "cpu"} | flags))
            stack.callback(volunteer.stock.runner.close)
            connect(volunteer)
            return volunteer

        yield start_volunteer


def connect(volunteer, drop=()):
    talk = volunteer.conversation
    talk.connected(URL, PIN, talk.route().identity, Welcome(nonce=bytes(16), drop=drop), is_local=False)


def give_unit(volunteer, **changes):
    unit = unit_for(hello(volunteer.home.key, machine=volunteer.home.machine), **changes)
    volunteer.conversation.to_send(now=0)
    volunteer.conversation.received(unit, now=0)
    return volunteer.stock.units[unit.id]


async def test_it_keeps_two_units_in_hand_and_waits_when_told(start):
    volunteer = start()
    talk = volunteer.conversation
    assert (talk.to_send(now=0), talk.to_send(now=0)) == ([Request()] * 2, [])
    give_unit(volunteer)
    talk.received(Wait(seconds=9, reason="busy"), now=100)
    assert (talk.to_send(now=108), talk.to_send(now=109)) == ([], [Request()])
    give_unit(volunteer)
    with pytest.raises(ProtocolError, match="no unit was asked for"):
        give_unit(volunteer)


async def test_a_result_goes_once_on_each_connection_and_survives_until_its_receipt(start):
    volunteer = start()
    held = give_unit(volunteer)
    held.progress = Progress(held.unit.count, ((7, 2000, False),))
    volunteer.stock.hand_back([held])
    assert [volunteer.conversation.to_send(now=0).count(held.result) for _ in range(2)] == [1, 0]
    connect(volunteer)
    assert held.result in volunteer.conversation.to_send(now=0)

    volunteer = start()
    assert held.result in volunteer.conversation.to_send(now=0)
    volunteer.conversation.received(Receipt(unit=held.unit.id, credit=5, code="credited"), now=0)
    assert (volunteer.notices.credited_units, start().stock.units) == (1, {})


async def test_the_hello_names_held_units_and_only_a_changed_name(start):
    volunteer = start(name="Ann", team="Aces")
    talk, kept, dropped = volunteer.conversation, give_unit(volunteer), give_unit(volunteer)
    volunteer.settings.override(team="Kings")
    assert talk.hello_fields(PIN, talk.route().identity) == ((kept.unit.id, dropped.unit.id), ("team",))
    connect(volunteer, drop=(dropped.unit.id,))
    assert talk.hello_fields(PIN, talk.route().identity) == ((kept.unit.id,), ())
    assert start().conversation.known_pin(URL) == PIN


async def test_being_replaced_makes_it_another_machine_that_leaves_shared_units_to_its_twin(start):
    volunteer = start()
    talk, shared, own = volunteer.conversation, give_unit(volunteer), give_unit(volunteer)
    before = talk.route()
    talk.disconnected(URL, OfflineError("down"))
    assert (talk.route(), volunteer.stock.unfinished) == (before, [shared, own])
    (replaced := OfflineError("cloned", "replaced")).holding = (shared.unit.id,)
    talk.disconnected(URL, replaced)
    assert talk.route().identity.machine != before.identity.machine
    assert (list(volunteer.stock.units), volunteer.stock.unfinished) == ([own.unit.id], [])
    assert start().home.machine == talk.route().identity.machine


async def test_a_copied_home_searches_no_unit_of_the_original_but_loses_no_find(
    start, tmp_path, tmp_path_factory
):
    original = start()
    original.stock.units_wanted = lambda *_: 3
    done, begun, overdue = (give_unit(original) for _ in range(3))
    done.result, overdue.received = done.as_result(), 1.0
    begun.progress = overdue.progress = Progress(500, ((7, 2000, False),))
    original.stock.save()
    with closing(Home(shutil.copytree(tmp_path, tmp_path_factory.mktemp("copy") / "home"))) as copy:
        assert (copy.key.public, copy.machine != original.home.machine) == (original.home.key.public, True)
        own = Outbox(copy.seat, PIN).load_own(copy.key.fingerprint, copy.machine)
    assert {held.result for held in own} == {done.result, overdue.as_result()}
    assert len(start().stock.unfinished) == 2


async def test_leaders_are_asked_for_only_while_wanted_and_not_too_often(start):
    talk = start().conversation
    assert AskLeaders() not in talk.to_send(now=0)
    talk.wanted_reports = [AskLeaders()]
    assert [talk.to_send(now) for now in (1, 2, 4)] == [[AskLeaders()], [], [AskLeaders()]]


async def test_another_keys_units_stay_on_disk_for_that_key(start, tmp_path):
    Outbox(tmp_path, PIN).save(HeldUnit(unit_for()))
    assert start().stock.units == {}
    assert len(Outbox(tmp_path, PIN).load()) == 1


async def test_a_buffer_fills_only_with_full_sized_units_of_known_speed(start):
    volunteer = start()
    stock, _ = volunteer.stock, give_unit(volunteer, count=10**13, threshold=4000)
    give_unit(volunteer, count=10**13, threshold=4000)
    assert stock.units_wanted(buffer_seconds=1e12, cores=1) == 0
    volunteer.follow_settings()
    async with asyncio.timeout(PATIENCE):
        while not stock.units_wanted(buffer_seconds=1e12, cores=1):
            await asyncio.sleep(0.01)
    assert stock.units_wanted(buffer_seconds=60, cores=1) == 0
    stock.take(HeldUnit(unit_for(full_size=False)))
    assert stock.units_wanted(buffer_seconds=1e12, cores=1) == 0


async def test_units_planned_for_a_far_quicker_machine_are_handed_back_once_a_part_is_searched(start):
    volunteer = start(cores=1)
    held = [give_unit(volunteer, count=10**13, threshold=4000, planned_seconds=0.2) for _ in range(2)]
    volunteer.stock.hand_back_if_slowed(cores=1)
    assert volunteer.stock.unfinished == held
    volunteer.follow_settings()
    async with asyncio.timeout(PATIENCE):
        while volunteer.stock.unfinished:
            volunteer.stock.hand_back_if_slowed(cores=1)
            await asyncio.sleep(0.01)
    assert (0 < held[0].result.count < 10**10, held[1].result.count) == (True, 0)


async def test_a_pause_takes_every_core_from_the_search_threads(start):
    volunteer = start(cores=2)
    async with asyncio.timeout(PATIENCE):
        while not (threads := volunteer.stock.runner._threads):
            await asyncio.sleep(0.01)
    for paused, cores in ((False, 2), (True, 0), (False, 2)):
        volunteer.settings.override(paused=paused)
        volunteer.follow_settings()
        assert threads._cores == cores


async def test_a_checkpoint_is_written_every_five_seconds(start, tmp_path, monkeypatch):
    volunteer, clock, saved = start(paused=True), [0], []
    held = give_unit(volunteer)

    async def one_second(_):
        saved.append(sum(each.progress.searched for each in Outbox(tmp_path, PIN).load()))
        clock[0] += 1
        held.progress = Progress(clock[0])
        if clock[0] > 12:
            raise asyncio.CancelledError

    monkeypatch.setattr(volunteer_module, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(volunteer_module, "asyncio", SimpleNamespace(sleep=one_second))
    with pytest.raises(asyncio.CancelledError):
        await volunteer._each_second()
    assert saved == [0] * 5 + [5] * 5 + [10] * 3


async def test_the_games_of_a_unit_that_cannot_earn_are_still_sent(start):
    volunteer = start()
    held = give_unit(volunteer)
    held.progress = Progress(500, ((7, 2000, False),))
    connect(volunteer, drop=(held.unit.id,))
    assert (volunteer.conversation.to_send(now=0)[0].candidates, volunteer.stock.unfinished) == (
        ((7, 2000),),
        [],
    )


async def test_credit_is_neither_announced_twice_nor_lost_if_it_was_never_had(start, caplog):
    caplog.set_level(logging.INFO, "beggar_client")
    volunteer = start()
    talk, held = volunteer.conversation, give_unit(volunteer)
    held.result = held.as_result()
    talk.received(Receipt(unit=held.unit.id, credit=5, code="credited").again(), now=0)
    late = Refusal(number=1, unit="a" * 16, code="too_late", reason="late")
    talk.received(standing(refusals=(late,)), now=0)
    assert (volunteer.notices.credited_units, volunteer.stock.units) == (0, {})
    assert "was credited with 5 deals when it was first sent" in caplog.text
    assert (caplog.text.count("nothing"), "earns nothing: late" in caplog.text) == (1, True)
    assert "lost its" not in caplog.text
    talk.received(standing(refusals=(late.model_copy(update={"number": 2, "code": "taken_back"}),)), now=0)
    assert "lost its credit" in caplog.text


async def test_an_unexpected_error_in_keeping_a_result_ends_the_client(start, monkeypatch):
    volunteer = start()
    give_unit(volunteer, count=1000)
    monkeypatch.setattr(Outbox, "save", lambda *_: 1 / 0)
    monkeypatch.setattr(volunteer.stock, "save", lambda: None)
    with pytest.raises(ZeroDivisionError):
        await asyncio.wait_for(volunteer.run(asyncio.Future()), PATIENCE)


async def test_a_task_that_misses_its_cancellation_cannot_hang_the_exit(start):
    volunteer = start(paused=True)

    async def deaf_once():
        volunteer.stop()
        with suppress(asyncio.CancelledError):
            await asyncio.Future()
        await asyncio.Future()

    await asyncio.wait_for(volunteer.run(deaf_once()), PATIENCE)
