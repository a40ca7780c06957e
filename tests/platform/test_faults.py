"""Processes are killed and frozen in the middle of loads and searches, on a stack of this module's own."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count

import psutil
import pytest

from neverwho.local import postgres
from neverwho.local.stack import POSTGRES, SERVICES, Stack, is_serving
from neverwho.sdk import Client, throwaway_tenant
from neverwho.sdk.home import Home
from neverwho.v1.auth_pb2 import ListUsersRequest, PutUsersRequest, UserChange
from neverwho.v1.orders_admin_pb2 import LoadOrdersRequest
from neverwho.v1.retrieval_admin_pb2 import Document, RelabelDocumentRequest, Section
from tests.platform.shop import FOR_CUSTOMERS, HIDDEN, Shop, order
from tests.platform.traffic import Traffic, eventually, reason_of
from tests.support.replicas import replica

CLAUSES = 6
BATCHES, BATCH_ROWS = 3, 10


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    running = Stack(Home(tmp_path_factory.mktemp("faults")))
    running.up()
    yield running
    running.down()


@pytest.fixture
def shop(stack):
    with (
        Client(stack.endpoints) as client,
        throwaway_tenant(client, stack.secrets.verifier_credential) as tenant,
    ):
        yield Shop(tenant)


@contextmanager
def frozen(stack, name):
    """With its children: PostgreSQL has a process for each connection."""
    parent = psutil.Process(stack.processes[name].pid)
    parent.suspend()
    family = [parent, *parent.children(recursive=True)]
    signal_all(family, signal.SIGSTOP)
    try:
        yield family
    finally:
        signal_all(family, signal.SIGCONT)


def signal_all(family, number):
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def has_ended(process):
    """A process holds its port and its shared memory until its last thread has gone."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


@contextmanager
def killed(stack, name):
    """Starts that one process again afterwards, as Kubernetes would."""
    with frozen(stack, name) as family:
        signal_all(family, signal.SIGKILL)
    eventually(lambda: all(map(has_ended, family)))
    stack.processes[name].stop()
    try:
        yield
    finally:
        others = {other: process for other, process in stack.processes.items() if other != name}
        stack.up()
        assert others.items() <= stack.processes.items()


class Ledger:
    """Writes to all three stores, and reads that hold each store to what it has acknowledged."""

    def __init__(self, shop):
        self._admin, self._me = shop.tenant.admin, shop.tenant.customer("C002")
        self._numbers = count(1)
        self.edition, self.loads, self.users = 0, [], []
        self.put_document()

    def put_document(self):
        edition = next(self._numbers)
        sections = [
            Section(
                clause=str(clause),
                title=f"Edition {edition}",
                text=f"Parcel rule {clause}, edition {edition}.",
            )
            for clause in range(1, CLAUSES + 1)
        ]
        self._admin.put_document(Document(name="rules.md", sections=sections), FOR_CUSTOMERS, replace=True)
        self.edition = edition

    def load_orders(self):
        def slowly():
            for batch in range(BATCHES):
                yield LoadOrdersRequest(
                    rows=[order("C002", f"{load}-{batch}-{row}") for row in range(BATCH_ROWS)]
                )
                time.sleep(0.02)
            yield LoadOrdersRequest(end=True)

        load = next(self._numbers)
        self._admin.orders_admin.LoadOrders(slowly())
        self.loads.append(load)

    def put_user(self):
        name = f"user-{next(self._numbers)}"
        self._admin.directory.PutUsers(PutUsersRequest(users=[UserChange(id=name)]))
        self.users.append(name)

    def read_document(self):
        acknowledged = self.edition
        hits = self._me.call(
            "search_documents", {"query": "parcel rule", "document": "rules.md", "k": 20}
        ).hits
        (title,) = {hit.title for hit in hits}
        assert len(hits) == CLAUSES
        assert int(title.split()[1]) >= acknowledged

    def read_orders(self):
        acknowledged = len(self.loads)
        loads, rest = divmod(self._me.call("summarize_orders").matched_count, BATCHES * BATCH_ROWS)
        assert rest == 0
        assert loads >= acknowledged

    def check(self):
        self.read_document()
        self.read_orders()
        assert all(self._me.call("get_order", {"order_id": f"{load}-0-0"}).found for load in self.loads)
        pages = self._admin.directory.ListUsers(ListUsersRequest())
        assert set(self.users) <= {user.id for page in pages for user in page.users}


@pytest.mark.parametrize("name", [*SERVICES, POSTGRES])
def test_a_kill_loses_nothing_acknowledged_and_the_rest_recovers_by_itself(stack, shop, name):
    ledger = Ledger(shop)
    writes = (ledger.put_document, ledger.load_orders, ledger.put_user)
    with Traffic(
        *writes, ledger.read_document, ledger.read_orders, shop.search, shop.ask, pause=0.05
    ) as traffic:
        traffic.advance()
        with killed(stack, name):
            eventually(lambda: traffic.refused)
            began = time.monotonic()
        restart, recovery = time.monotonic() - began, traffic.advance(1)
        traffic.advance()
    ledger.check()
    assert set(traffic.refused) == {"UNAVAILABLE"}
    print(
        f"\n{name} killed: restarted in {restart:.1f} s, every call works {recovery:.1f} s later; "
        f"{sum(traffic.served[:3])} writes and {sum(traffic.served[3:])} reads, "
        f"{traffic.refused.total()} refused"
    )


def refusals(actions):
    """Makes the calls at once. Returns their reasons, and how long the slowest took."""
    began = time.monotonic()
    with ThreadPoolExecutor(len(actions)) as threads:
        return set(threads.map(reason_of, actions)), time.monotonic() - began


@pytest.mark.parametrize("fault", [killed, frozen])
@pytest.mark.parametrize("name", ["auth", POSTGRES])
def test_without_auth_or_the_database_calls_fail_closed(stack, shop, name, fault):
    actions = [shop.ask, shop.sign_in_and_read]
    if name == POSTGRES:
        ledger = Ledger(shop)
        # Many more than a pool has connections.
        actions += [ledger.put_document, ledger.load_orders, *[shop.search, ledger.read_orders] * 20]
    for action in actions[:6]:
        action()
    with fault(stack, name):
        (first, first_seconds), (later, later_seconds) = refusals(actions), refusals(actions)
    recovery = eventually(lambda: all(reason_of(action) == "ok" for action in actions[:6]))
    assert first == later == {"UNAVAILABLE"}
    print(
        f"\n{name} {fault.__name__}: refused within {first_seconds:.1f} s, then {later_seconds:.1f} s; "
        f"works {recovery:.1f} s after its return"
    )


def test_a_relabel_through_one_replica_holds_for_the_next_search_through_another(stack, shop):
    with (
        replica(stack, "retrieval", index_sweep_seconds=3600) as address,
        Client(replace(stack.endpoints, retrieval=address)) as other,
    ):
        me, stale = other.act_for("C001", shop.tenant.customer_credential), 0
        for turn in range(1000):
            is_visible = bool(turn % 2)
            request = RelabelDocumentRequest(
                name="returns.md", access=FOR_CUSTOMERS if is_visible else HIDDEN
            )
            shop.tenant.admin.retrieval_admin.RelabelDocument(request)
            stale += [hit.document for hit in me.search("refund")] != ["returns.md"] * is_visible
    assert stale == 0


def test_no_fault_was_logged_as_an_error(stack):
    for service in SERVICES:
        assert is_serving(stack.address(service))
        assert '"level": "error"' not in stack.log(service).read_text()
    assert postgres.is_ready(stack.ports[POSTGRES])
