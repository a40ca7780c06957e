"""Who may call what. An RPC that is not in the table is denied."""

from enum import Enum

from neverwho.common import api
from neverwho.common.errors import Refusal
from neverwho.common.principal import ADMIN, NARROW, Principal


class Caller(Enum):
    ANYONE = "anyone"
    BACKEND = "a trusted backend"
    OPERATOR = "an operator"
    EXCHANGER = "the holder of a token for auth or the gateway"
    ADMIN = "an admin"
    READER = "a principal with scope narrow"


# The scope that each kind of caller holds. Credentials have their kind's, and no token does.
SCOPES = {
    Caller.BACKEND: frozenset({"directory", "customer"}),
    Caller.OPERATOR: frozenset({"operator", "verifier"}),
    Caller.EXCHANGER: frozenset({NARROW, ADMIN}),
    Caller.ADMIN: frozenset({ADMIN}),
    Caller.READER: frozenset({NARROW}),
}

TABLE: dict[str, Caller] = {
    "AuthService.Login": Caller.ANYONE,
    "AuthService.LoginWithOidc": Caller.ANYONE,
    "AuthService.Issue": Caller.BACKEND,
    "AuthService.Exchange": Caller.EXCHANGER,
    "DirectoryService.PutUsers": Caller.ADMIN,
    "DirectoryService.ListUsers": Caller.ADMIN,
    "DirectoryService.DeleteUser": Caller.ADMIN,
    "DirectoryService.CreateCredential": Caller.ADMIN,
    "DirectoryService.ListCredentials": Caller.ADMIN,
    "DirectoryService.RevokeCredential": Caller.ADMIN,
    "OperatorService.CreateTenant": Caller.OPERATOR,
    "OperatorService.ListTenants": Caller.OPERATOR,
    "OperatorService.DeleteTenant": Caller.OPERATOR,
    "OperatorService.IssueAdmin": Caller.OPERATOR,
    "OrdersAdminService.LoadOrders": Caller.ADMIN,
    "OrdersAdminService.LoadTransactions": Caller.ADMIN,
    "OrdersAdminService.LoadCustomers": Caller.ADMIN,
    "OrdersAdminService.EraseOrders": Caller.ADMIN,
    "RetrievalAdminService.PutDocument": Caller.ADMIN,
    "RetrievalAdminService.RelabelDocument": Caller.ADMIN,
    "RetrievalAdminService.DeleteDocument": Caller.ADMIN,
    "RetrievalAdminService.ListStoredDocuments": Caller.ADMIN,
    "RetrievalAdminService.ListLabels": Caller.ADMIN,
    "RetrievalAdminService.LoadEvents": Caller.ADMIN,
    "RetrievalAdminService.EraseRetrieval": Caller.ADMIN,
    "AuditService.ListRecords": Caller.ADMIN,
    "AuditService.CountRecords": Caller.ADMIN,
    "GatewayService.Ask": Caller.READER,
    # Every RPC that its proto marks as narrowing.
    **{
        f"{method.containing_service.name}.{method.name}": Caller.READER
        for _, method in api.methods()
        if api.tool_option_of(method).name
    },
}


def caller_for(service: str, rpc: str) -> Caller:
    caller = TABLE.get(f"{service}.{rpc}")
    if caller is None:
        raise Refusal("NOT_ALLOWED", "nobody may make this call")
    return caller


def admit(principal: Principal, caller: Caller) -> None:
    if principal.scopes.isdisjoint(SCOPES[caller]):
        raise Refusal("NOT_ALLOWED", f"only {caller.value} may make this call")
