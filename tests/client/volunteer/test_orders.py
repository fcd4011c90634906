import os
import time

from beggar_client.volunteer.orders import Order, pending


def test_an_order_goes_stale_by_when_it_was_sent_and_not_by_its_files_time(tmp_path):
    (folder := tmp_path / "orders").mkdir()
    fresh, stale = Order(leave="fresh"), Order(leave="stale", sent=time.time() - 3600)
    for order in (fresh, stale):
        (folder / f"{order.leave}.json").write_text(order.model_dump_json())
    os.utime(folder / "fresh.json", (0, 0))
    assert list(pending(tmp_path)) == [fresh]
    assert not list(folder.iterdir())
