"""A throwaway tenant with the kit's people and data, and the changes that must not show in it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from neverwho.contract import sample
from neverwho.contract.probes import QUESTIONS, VALUES, Probe, Values, probes
from neverwho.contract.target import Target
from neverwho.contract.wire import Arguments, Outcome, patiently, read
from neverwho.sdk import Session, Tenant, throwaway_tenant
from neverwho.v1.orders_admin_pb2 import EraseOrdersRequest
from neverwho.v1.retrieval_admin_pb2 import (
    Access,
    DeleteDocumentRequest,
    EraseRetrievalRequest,
    RelabelDocumentRequest,
)


@dataclass(frozen=True)
class Additions:
    """A team's own data and requests, which join the kit's in every check."""

    # Loads what the employee or the customer may see.
    visible: Callable[[Tenant], object] = lambda tenant: None
    # Loads what neither may see, and the insider may.
    hidden: Callable[[Tenant], object] = lambda tenant: None
    # More values to try, by field name.
    values: Values = field(default_factory=dict)
    # More requests, each a tool's name and its arguments.
    calls: Sequence[tuple[str, Arguments]] = ()
    questions: Sequence[str] = ()


class World:
    def __init__(self, tenant: Tenant, neighbour: Tenant, additions: Additions, seed: int) -> None:
        self.tenant, self.neighbour, self.admin = tenant, neighbour, tenant.admin
        self.additions = additions
        self.employee = patiently(tenant.user, sample.EMPLOYEE, [sample.TEAM], sample.CLEARANCE)
        self.customer = patiently(tenant.customer, sample.CUSTOMER)
        self.insider = patiently(tenant.user, sample.INSIDER, [sample.TEAM, "board"], sample.CLEARANCE + 1)
        self.askers: Mapping[str, Session] = {"the employee": self.employee, "the customer": self.customer}
        sample.visible().load(self.admin)
        additions.visible(tenant)

        # An id is the same whenever its document is loaded, so hidden ones can be asked for in advance.
        patiently(self.admin.put_document, *sample.hidden(1).documents[0])
        seen, self.hidden_ids = self._ids_in("shop.md"), self._ids_in(sample.HIDDEN_DOCUMENT)
        self._delete(sample.HIDDEN_DOCUMENT)
        values = {**VALUES, "passage_ids": (seen, self.hidden_ids, seen + self.hidden_ids)}
        self.values = values | {
            name: (*more, *values.get(name, ())) for name, more in additions.values.items()
        }
        self.probes = [*probes(self.values, seed), *(Probe(*call) for call in additions.calls)]
        self.questions = (*QUESTIONS, *additions.questions)

    def replies(self, person: Session) -> dict[tuple[str, str], Outcome]:
        return replies(person, self.probes)

    def hide(self) -> None:
        sample.hidden(1).load(self.admin)
        self.additions.hidden(self.tenant)
        # The same people, document names and order numbers, in another tenant.
        sample.visible(sample.MARKER).load(self.neighbour.admin)

    def changes(self) -> Iterator[str]:
        """Makes each change to hidden data, then yields what it was. The first changes nothing."""
        sample.visible_crowd().load(self.admin)
        self._search_once()
        yield "nothing was hidden"

        crowd = sample.hidden_crowd()
        crowd.load(self.admin)
        self.hide()
        yield "hidden data was added"

        second = sample.hidden(2)
        second.load(self.admin)
        for document, _ in crowd.documents[::4]:
            self._relabel(document.name, Access(users=[sample.INSIDER]))
        yield "hidden data was changed and relabelled"

        for document, _ in second.documents:
            self._delete(document.name)
        patiently(self.admin.retrieval_admin.EraseRetrieval, EraseRetrievalRequest(host=sample.HIDDEN_HOST))
        for owner in sample.OTHER_OWNERS:
            patiently(self.admin.orders_admin.EraseOrders, EraseOrdersRequest(owner=owner))
        yield "hidden data was deleted"

        # These share a label, and so a part of the index, with visible ones, and are searched there.
        first = sample.hidden(1)
        first.load(self.admin, under=sample.EVERYONE)
        self._relabel(crowd.documents[0][0].name, sample.EVERYONE)
        self._search_once()
        for document, access in (crowd.documents[0], *first.documents[:-1]):
            self._relabel(document.name, access)
        self._delete(first.documents[-1][0].name)
        sample.Data(events=first.events).load(self.admin)
        self._search_once()
        yield "data was loaded as visible, then relabelled or deleted"

    def _search_once(self) -> None:
        """A search catches up after a visible change. After a hidden one, it must have nothing to do."""
        for person in self.askers.values():
            patiently(person.search, sample.TOPIC)

    def _ids_in(self, document: str) -> list[str]:
        found = read(self.insider, "search_documents", {"query": sample.TOPIC, "document": document})
        return sorted(hit.id for hit in found.reply.hits)

    def _delete(self, name: str) -> None:
        patiently(self.admin.retrieval_admin.DeleteDocument, DeleteDocumentRequest(name=name))

    def _relabel(self, name: str, access: Access) -> None:
        patiently(
            self.admin.retrieval_admin.RelabelDocument, RelabelDocumentRequest(name=name, access=access)
        )


def replies(person: Session, requests: Sequence[Probe]) -> dict[tuple[str, str], Outcome]:
    """By tool and request. Where a request sets a page size, the second page is read too."""
    outcomes = {}
    for probe in requests:
        first = outcomes[probe.tool, str(probe)] = read(person, *probe)
        if "page_size" in probe.arguments and first.replies and (token := first.reply.next_page_token):
            following = {**probe.arguments, "page_token": token}
            outcomes[probe.tool, f"{probe}, page 2"] = read(person, probe.tool, following)
    return outcomes


@contextmanager
def open_world(target: Target, additions: Additions, seed: int) -> Iterator[World]:
    """With the visible data alone."""
    with (
        throwaway_tenant(target.client, target.credential) as tenant,
        throwaway_tenant(target.client, target.credential) as neighbour,
    ):
        yield World(tenant, neighbour, additions, seed)
