"""Prometheus metrics: those that the server counts as it goes, and those read from the database."""

from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from beggar_coordinator.store import audits, campaigns, games, inbox, progress, units, volunteers
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.project import Pulse

_counted = CollectorRegistry()
ProcessCollector(registry=_counted)
results = Counter("beggar_results", "Results judged, by their receipt's code.", ["code"], registry=_counted)
busy_answers = Counter("beggar_busy_answers", "Machines told to come back later.", registry=_counted)
request_seconds = Histogram("beggar_request_seconds", "From a request to its answer.", registry=_counted)
replay_seconds = Histogram(
    "beggar_replay_seconds", "From handing over a result to its verdict.", registry=_counted
)


@dataclass(eq=False)
class _Reading(Collector):
    gauges: list[Metric]

    def collect(self) -> list[Metric]:
        return self.gauges


def _campaign_gauges(store: Store, now: float) -> Iterator[Metric]:
    every = campaigns.every(store)
    longest = [games.longest(store, each.id, 1) for each in every]
    for name, meaning, values in (
        ("deals_searched", "Deals credited, less any taken back.", [each.searched for each in every]),
        ("units_credited", "Units credited, less any taken back.", [each.units for each in every]),
        ("deals_per_second", "Over the last hour.", [progress.speed(store, each.id, now) for each in every]),
        ("longest_game_cards", "The best find.", [best[0].game.cards if best else 0 for best in longest]),
    ):
        gauge = GaugeMetricFamily(f"beggar_{name}", meaning, labels=["campaign"])
        for campaign, value in zip(every, values, strict=True):
            gauge.add_metric([str(campaign.id)], value)
        yield gauge


def exposition(store: Store, pulse: Pulse, now: float) -> bytes:
    waiting, waited = inbox.backlog(store, now)
    gauges: list[Metric] = [
        GaugeMetricFamily(f"beggar_{name}", meaning, value)
        for name, meaning, value in (
            ("machines_connected", "Machines that have said hello.", pulse.machines),
            ("verifiers", "Verifiers at the broker.", pulse.verifiers),
            ("volunteers", "Keys ever seen.", volunteers.count(store)),
            ("units_leased", "Units being searched.", units.count_leased(store)),
            ("results_waiting", "Results waiting for replay.", waiting),
            ("oldest_result_seconds", "How long the oldest of them has waited.", waited),
            ("results_set_aside", "Results that kept failing.", len(inbox.all_set_aside(store))),
            ("audits_open", "Audits waiting or leased.", audits.count(store)),
        )
        if value is not None
    ]
    return generate_latest(_Reading([*gauges, *_campaign_gauges(store, now)])) + generate_latest(_counted)
