import beggar
from beggar.game.records import WORLD_RECORD
from beggar.protocol.messages import Relative
from beggar_client.volunteer.held_unit import HeldUnit, Progress
from beggar_client.volunteer.long_games import LongGames
from support.peers import searched, unit_for, walked


def only_haul(games):
    (haul,) = games.hauls.values()
    return haul


def test_the_longest_games_are_true_and_kept_once_across_runs(tmp_path):
    held = walked(searched(unit_for(threshold=1200)))
    for _ in range(2):  # as when a unit is resumed
        games = LongGames(tmp_path)
        games.note([held, held])
        games.save()
    haul = only_haul(LongGames(tmp_path))
    lengths = {offset: cards for offset, cards, _ in held.progress.finds}
    lengths |= {each.offset: each.cards for each in held.progress.relatives}
    assert [game.cards for game in haul.longest] == sorted(lengths.values(), reverse=True)[:20]
    assert [beggar.play(game.deal).cards for game in haul.longest] == [game.cards for game in haul.longest]
    assert (len(haul.longest), haul.points) == (20, [games.best_of_run.cards] * 2)


def test_a_relative_replaces_its_game_and_no_loop_counts(tmp_path):
    games, held = LongGames(tmp_path), HeldUnit(unit_for(), Progress(2, ((0, 900, False), (1, 3500, False))))
    games.note([held])
    longer, endless = (
        Relative(offset=offset, deal=WORLD_RECORD.deal, cards=cards)
        for offset, cards in ((1, 4000), (3, 9000))
    )
    # The rising threshold has dropped the first game.
    held.progress = Progress(4, ((1, 3500, False), (2, 3000, False), (3, 8000, True)), (endless, longer))
    games.note([held])
    assert [game.cards for game in only_haul(games).longest] == [4000, 3000, 900]


def test_a_damaged_file_stops_nothing(tmp_path):
    (tmp_path / "long-games.json").write_bytes(b'{"hauls": \xff')
    assert LongGames(tmp_path).hauls == {}
