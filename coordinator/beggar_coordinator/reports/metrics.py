"""Prometheus metrics: those that the server counts as it goes, and those read from the database."""

from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from beggar_coordinator.reports import figures
from beggar_coordinator.store import finds, inbox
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
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics


_MEANINGS = {
    "machines_connected": "Machines that have said hello.",
    "verifiers": "Verifiers at the broker.",
    "volunteers": "Keys ever seen.",
    "units_leased": "Units being searched.",
    "unit_lengthening": "How many times as long as usual new units are.",
    "results_waiting": "Results waiting for replay.",
    "oldest_result_seconds": "How long the oldest of them has waited.",
    "results_set_aside": "Results that kept failing.",
    "audits_open": "Audits waiting or leased.",
}


def _campaign_gauges(every: list[figures.CampaignFigures]) -> Iterator[Metric]:
    for name, meaning, values in (
        ("credit", "Credit given, less any taken back.", [each.campaign.searched for each in every]),
        ("deals_searched", "The same, if it is for random deals.", [each.deals_searched for each in every]),
        ("units_credited", "Units credited, less any taken back.", [each.campaign.units for each in every]),
        ("credit_per_second", "Over the last hour.", [each.credit_per_second for each in every]),
        ("deals_per_second", "Over the last hour.", [each.deals_per_second for each in every]),
        (
            "longest_game_cards",
            "The best find.",
            [each.best.game.cards if each.best else 0 for each in every],
        ),
    ):
        gauge = GaugeMetricFamily(f"beggar_{name}", meaning, labels=["campaign"])
        for each, value in zip(every, values, strict=True):
            gauge.add_metric([str(each.campaign.id)], value)
        yield gauge


def _finds(store: Store) -> Metric:
    counter = CounterMetricFamily("beggar_finds", "World records, new bests and new loops.", labels=["kind"])
    for kind, count in finds.counts(store).items():
        counter.add_metric([str(kind)], count)
    return counter


def exposition(store: Store, pulse: Pulse, now: float) -> bytes:
    values = {
        **figures.workload(store, now),
        "machines_connected": pulse.machines,
        "verifiers": pulse.verifiers,
        "unit_lengthening": pulse.lengthening,
        "results_set_aside": len(inbox.all_set_aside(store)),
    }
    gauges: list[Metric] = [
        GaugeMetricFamily(f"beggar_{name}", meaning, values[name])
        for name, meaning in _MEANINGS.items()
        if values[name] is not None
    ]
    gauges += _campaign_gauges(figures.of_campaigns(store, now))
    return generate_latest(_Reading([*gauges, _finds(store)])) + generate_latest(_counted)
