"""erase."""

from unicodedata import normalize

import click

from neverwho.cli import connect
from neverwho.cli.output import confirmed, counted, filled, show
from neverwho.common.errors import Refusal
from neverwho.v1.auth_pb2 import DeleteUserRequest
from neverwho.v1.orders_admin_pb2 import EraseOrdersRequest
from neverwho.v1.retrieval_admin_pb2 import (
    EraseRetrievalRequest,
    ListLabelsRequest,
    ListStoredDocumentsRequest,
)

_confirm = confirmed("Erase it for good?")


@click.group()
def erase() -> None:
    """Erase data for good. Audit records stay until their retention ends."""


@erase.command()
@click.argument("subject_id", type=filled, metavar="ID")
@_confirm
@connect.tenant_options
def subject(subject_id: str) -> None:
    """Erase one person's profile, orders, transactions and directory entry.

    Documents and logs are the tenant's: see `docs delete` and `erase events --login-name`.
    """
    admin, subject_id = connect.admin(), normalize("NFC", subject_id)
    rows = admin.orders_admin.EraseOrders(EraseOrdersRequest(owner=subject_id)).erased
    stored = admin.retrieval_admin.ListStoredDocuments(ListStoredDocumentsRequest())
    naming = [each.name for reply in stored for each in reply.documents if subject_id in each.access.users]
    labels = admin.retrieval_admin.ListLabels(ListLabelsRequest()).labels
    logged = sum(use.event_count for use in labels if subject_id in use.access.users)
    try:
        admin.directory.DeleteUser(DeleteUserRequest(id=subject_id))
        was_user = True
    except Refusal as refusal:
        if refusal.reason != "NOT_FOUND":
            raise
        was_user = False
    lines = [f"Erased {rows:,} records{' and the directory entry' if was_user else ''}."]
    lines += [
        f"The label of {name} still names this id: relabel it before the id is used again." for name in naming
    ]
    if logged:
        lines.append(
            f"The labels of {logged:,} events still name this id: load them again with other access."
        )
    still_named = {"documents_naming_it": naming, "events_naming_it": logged}
    show({"erased": rows, "user_deleted": was_user, **still_named}, "\n".join(lines))


@erase.command()
@click.option("--host", type=filled, metavar="NAME")
@click.option("--login-name", type=filled, metavar="NAME")
@click.option("--before", type=filled, metavar="TIME", help="As 2026-06-20, in the tenant's time zone.")
@_confirm
@connect.tenant_options
def events(host: str | None, login_name: str | None, before: str | None) -> None:
    """Erase the events that meet all the conditions given."""
    if not (host or login_name or before):
        raise click.UsageError("Give --host, --login-name or --before.")
    request = EraseRetrievalRequest(host=host or "", login_name=login_name or "", before=before or "")
    erased = connect.admin().retrieval_admin.EraseRetrieval(request).erased
    show({"erased": erased}, f"Erased {counted(erased, 'event')}.")


@erase.command()
@_confirm
@connect.tenant_options
def data() -> None:
    """Erase a tenant's documents, events, profiles, orders and transactions. Its users stay."""
    erased = connect.admin().erase_data()
    show({"erased": erased}, f"Erased {erased:,} records.")
