"""Who may call each RPC, stated apart from the services' own table, so that a slip there shows here."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from neverwho.common.narrowing import TOOLS
from neverwho.contract.probes import VALUES, least
from neverwho.contract.wire import OK, Arguments

USER, PASSWORD, DOCUMENT = "keeper", "<password>", "kept.md"
TENANT, ABSENT_TENANT = "<tenant>", "<tenant>-absent"

# Callers with a good token or credential. `admin` cannot read; `admin-user` is an admin who signed in
# with a password; `gateway` is what the gateway holds while it answers that admin.
READERS = frozenset({"user", "customer", "admin-user", "gateway"})
ADMINS = frozenset({"admin", "admin-user"})
BACKENDS = frozenset({"directory-credential", "customer-credential"})
VERIFIER = frozenset({"verifier-credential"})
KNOWN = READERS | ADMINS | BACKENDS | VERIFIER


@dataclass(frozen=True)
class Expected:
    # None where the RPC takes no bearer.
    admitted: frozenset[str] | None
    # Harmless even if the wrong caller gets through.
    request: Arguments = field(default_factory=dict)
    # What an admitted caller gets. Any but OK comes from the handler, past the lock.
    outcome: str = OK


_EVERYONE = {"everyone": True}

EXPECTED: Mapping[str, Expected] = {
    "AuthService.Login": Expected(None, {"tenant": TENANT, "user": USER, "password": PASSWORD}),
    "AuthService.LoginWithOidc": Expected(None, {"id_token": "not-a-token"}, "UNAUTHENTICATED"),
    "AuthService.Issue": Expected(BACKENDS, {"subject": USER}),
    "AuthService.Exchange": Expected(READERS | ADMINS, {"audiences": ["orders"]}),
    "DirectoryService.PutUsers": Expected(ADMINS, {"users": [{"id": "another"}]}),
    "DirectoryService.ListUsers": Expected(ADMINS),
    "DirectoryService.DeleteUser": Expected(ADMINS, {"id": "absent"}, "NOT_FOUND"),
    "DirectoryService.CreateCredential": Expected(ADMINS, {"kind": "customer"}),
    "DirectoryService.ListCredentials": Expected(ADMINS),
    "DirectoryService.RevokeCredential": Expected(ADMINS, {"id": "absent"}, "NOT_FOUND"),
    "OperatorService.CreateTenant": Expected(VERIFIER, {"name": TENANT}, "ALREADY_EXISTS"),
    "OperatorService.ListTenants": Expected(VERIFIER),
    "OperatorService.DeleteTenant": Expected(VERIFIER, {"name": ABSENT_TENANT}, "NOT_FOUND"),
    "OperatorService.IssueAdmin": Expected(VERIFIER, {"tenant": TENANT}),
    "OrdersAdminService.LoadOrders": Expected(ADMINS, {"end": True}),
    "OrdersAdminService.LoadTransactions": Expected(ADMINS, {"end": True}),
    "OrdersAdminService.LoadCustomers": Expected(ADMINS, {"end": True}),
    "OrdersAdminService.EraseOrders": Expected(ADMINS, {"owner": "absent"}),
    "RetrievalAdminService.PutDocument": Expected(
        ADMINS, {"document": {"name": DOCUMENT, "sections": [{"text": "Kept."}]}, "access": _EVERYONE}
    ),
    "RetrievalAdminService.RelabelDocument": Expected(ADMINS, {"name": DOCUMENT, "access": _EVERYONE}),
    "RetrievalAdminService.DeleteDocument": Expected(ADMINS, {"name": "absent"}, "NOT_FOUND"),
    "RetrievalAdminService.ListStoredDocuments": Expected(ADMINS),
    "RetrievalAdminService.ListLabels": Expected(ADMINS),
    "RetrievalAdminService.LoadEvents": Expected(ADMINS, {"end": True, "access": _EVERYONE}),
    "RetrievalAdminService.EraseRetrieval": Expected(ADMINS, {"host": "absent"}),
    "AuditService.ListRecords": Expected(ADMINS, {"limit": 1}),
    "AuditService.CountRecords": Expected(ADMINS),
    "GatewayService.Ask": Expected(READERS, {"question": "Show my orders"}),
    # Whatever is marked as a tool is for readers, and for nobody else.
    **{
        f"{tool.method.containing_service.name}.{tool.method.name}": Expected(
            READERS,
            {"clause": "1.1"} if tool.name == "get_passages" else least(tool.method.input_type, VALUES),
        )
        for tool in TOOLS.values()
    },
}
