"""Step 3: play everything that a result claims. It needs no database or key, so it can run anywhere."""

from typing import NamedTuple

from beggar.engine.exact import replayer
from beggar.game.rules import Setup, UndecidedError
from beggar.game.seeds import deal_of
from beggar.protocol.codec import Envelope
from beggar.protocol.messages import Code, Result, Unit
from beggar.work.claims import check_form
from beggar.work.kind import FaultError, Verdict
from beggar.work.kinds import kind_of
from beggar.work.random_deals.checking import prove_replayer


def warm_up() -> None:
    """Compile and test what replaying needs, so that the first result does not wait for it."""
    prove_replayer()
    replayer.cards_if_related(Setup(), 0, [0], [deal_of(Setup(), 0)])


def replay(unit: Unit, result: Result, least_listed: int = 1) -> Verdict:
    """`least_listed` is the fewest cards with which a game can reach the scoreboard."""
    if len(result.relatives) > (most := kind_of(unit).most_relatives):
        return Verdict(fault=(Code.TOO_LARGE, f"a result may hold {most} relatives"))
    try:
        check_form(unit, result)
        return kind_of(unit).check(unit, result, least_listed)
    except FaultError as fault:
        return Verdict(fault=(fault.code, str(fault)))
    except UndecidedError as error:
        return Verdict(fault=(Code.WRONG_LENGTH, str(error)))


class ReplayTask(NamedTuple):
    """All that a replay needs."""

    unit: Unit
    frame: bytes  # the result, as it came
    least_listed: int

    def read_result(self) -> Result:
        return Envelope.of(self.frame).read(Result)

    def run(self) -> Verdict:
        return replay(self.unit, self.read_result(), self.least_listed)
