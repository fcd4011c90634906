"""What must hold in a coordinator's database whatever has happened."""


def assert_books_balance(sql):
    """`sql` runs a query and returns its rows."""
    for campaign, frontier, covered in sql("SELECT id, frontier, covered FROM campaigns"):
        rows = sql(f"SELECT start, stop, state FROM ranges WHERE campaign = {campaign} ORDER BY start")
        assert [start for start, _, _ in rows] + [frontier] == [0] + [stop for _, stop, _ in rows]
        assert covered == sum(stop - start for start, stop, state in rows if state == "credited")
    paid = dict(sql("SELECT id, credit FROM units WHERE purpose = 'search' AND credit > 0"))
    assert paid == dict(
        sql("SELECT unit, sum(stop - start) FROM ranges WHERE state = 'credited' AND unit > '' GROUP BY 1")
    )
    earned = """SELECT volunteer, campaign, credit FROM units WHERE credit > 0
        UNION ALL SELECT volunteer, campaign, credit FROM packed_units, machines m ON m.id = machine"""
    earned = f"SELECT volunteer, campaign, sum(credit), count(*) FROM ({earned}) GROUP BY 1, 2"
    unsettled = (
        "SELECT volunteer, campaign, deals - settled_deals AS d, units - settled_units AS u FROM credits"
    )
    assert sorted(sql(earned)) == sorted(sql(f"{unsettled} WHERE d OR u"))
    assert not sql(
        """SELECT unit FROM ranges JOIN units ON id = unit
        WHERE ranges.state = 'leased' AND units.state NOT IN ('leased', 'returned')"""
    )
