"""Converts tau2-bench's retail db.json (Sierra Research, MIT) and loads it through the SDK.

export NEVERWHO_TOKEN=$(neverwho token --admin)
python examples/tau2_retail.py db.json
"""

import json
import os
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

from neverwho.sdk import Client
from neverwho.v1.orders_admin_pb2 import OwnedOrder, OwnedProfile
from neverwho.v1.orders_pb2 import Order, OrderItem, Profile


def converted(order: dict[str, Any]) -> OwnedOrder:
    items = [
        OrderItem(product=item["name"], sku=item["item_id"], quantity="1", amount=str(item["price"]))
        for item in order["items"]
    ]
    status = "preparing" if order["status"] == "processed" else order["status"]
    return OwnedOrder(
        owner=order["user_id"],
        order=Order(
            order_id=order["order_id"],
            status=status,
            status_text=order["status"],
            currency="USD",
            items=items,
        ),
    )


shop = json.loads(Path(sys.argv[1]).read_text("utf-8"), parse_float=Decimal)
with Client() as client:
    admin = client.resume(os.environ["NEVERWHO_TOKEN"])
    customers = admin.load_customers(
        OwnedProfile(owner=owner, profile=Profile(name="{first_name} {last_name}".format(**user["name"])))
        for owner, user in shop["users"].items()
    )
    orders = admin.load_orders(map(converted, shop["orders"].values()))
print(f"Added {customers.added} customers and {orders.added} orders.")
