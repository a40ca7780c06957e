"""Public files with known answers, from the command line to the database and back."""

import csv
from decimal import Decimal

import pytest


def test_online_retail(shared_data, cli, tenant):
    folder = shared_data / "online-retail"
    loaded = cli.json("load", "orders", folder / "online-retail.csv.gz", "--currency", "GBP")
    assert (loaded["lines"], loaded["without_owner"]) == (541_909, 135_080)
    reply = cli.json("call", "summarize_orders", "--as", "14646")
    assert (reply["matched_count"], reply["totals"][0]["net"]) == (77, "279489.02")
    with (folder / "customer-totals.csv").open() as file:
        for customer, _, invoices, net, *_ in list(csv.reader(file))[1::50]:
            reply = tenant.customer(customer).call("summarize_orders")
            assert (reply.matched_count, Decimal(reply.totals[0].net)) == (int(invoices), Decimal(net))


def test_isms_p(shared_data, cli, tenant):
    loaded = cli.json("load", "docs", shared_data / "isms-p" / "isms-p-2023-ko.md", "--everyone")
    assert loaded["documents"][0]["clause_count"] == 101
    ann = tenant.user("ann")
    assert len(ann.call("get_outline", {"document": "isms-p-2023-ko.md"}).clauses) == 101
    assert [ann.search(query)[0].clause for query in ("이상행위 모니터링은 어떻게 하나요?", "2.11.3")] == [
        "2.11.3"
    ] * 2


@pytest.mark.parametrize(("log", "failures"), [("OpenSSH_2k.log", 528), ("Linux_2k.log", 490)])
def test_loghub(shared_data, cli, tenant, log, failures):
    load = ("load", "events", shared_data / "loghub" / log, "--everyone", "--year", 2025)
    added = [cli.json(*load)["added"] for _ in range(2)]
    assert added[0] >= 2000
    assert added[1] == 0
    assert tenant.user("ann").call("query_events", {"event_type": "auth_failure"}).matched_count == failures
