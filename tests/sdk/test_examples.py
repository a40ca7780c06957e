import os
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from neverwho.demo import sample
from tests.orders.rows import order

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def run(name, *arguments, **environment):
    command = [sys.executable, EXAMPLES / name, *arguments]
    return subprocess.run(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def test_backend(tenant, cli):
    credential, loaded_on = cli.json("credential", "create", "customer")["secret"], None
    # Once more if midnight passes, since the example asks about this month.
    while loaded_on != (today := datetime.now(ZoneInfo(sample.TIME_ZONE)).date()):
        sample.load_sample(tenant, loaded_on := today)
        printed = run("backend.py", NEVERWHO_CREDENTIAL=credential)
    assert "60,000" in printed
    assert "320,000" in printed


def test_tau2_retail(shared_data, tenant, cli):
    token = cli.json("token", "--admin")["token"]
    printed = run("tau2_retail.py", shared_data / "tau2-retail" / "db.json", NEVERWHO_TOKEN=token)
    assert printed == "Added 500 customers and 1000 orders.\n"
    reply = tenant.customer("yusuf_rossi_9620").call("summarize_orders")
    assert (reply.matched_count, reply.totals[0].net) == (5, "7822.66")
    assert (
        tenant.customer("noah_brown_6181").call("get_order", {"order_id": "w7678072"}).order.total == "514.48"
    )
    assert not tenant.customer("mei_kovacs_8020").call("get_order", {"order_id": "#W7678072"}).found


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
def test_grpcurl_through_reflection(stack, tenant):
    tenant.admin.load_orders([order("ann", "1001", total="4500")])
    header = f"authorization: Bearer {tenant.customer('ann').token('orders')}"
    command = ["grpcurl", "-plaintext", "-H", header, "-d", '{"order_id": "1001"}', stack.address("orders")]
    done = subprocess.run([*command, "neverwho.v1.OrdersService/GetOrder"], capture_output=True, text=True)
    assert '"total": "4500"' in done.stdout, done.stderr
