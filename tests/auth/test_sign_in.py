import pytest

from neverwho.sdk import Refusal, throwaway_tenant
from neverwho.v1 import auth_pb2 as pb

PASSWORD = "correct horse battery"


def put(tenant, only="", **change):
    return tenant.admin.directory.PutUsers(pb.PutUsersRequest(users=[pb.UserChange(**change)], only=only))


def exchange(client, token, *audiences, **fields):
    return client.auth(token).Exchange(pb.ExchangeRequest(audiences=audiences or ["orders"], **fields))


def reason(action, *arguments, **keywords):
    with pytest.raises(Refusal) as refused:
        action(*arguments, **keywords)
    return refused.value.reason


def test_every_failed_login_gets_the_same_refusal(tenant, client):
    put(tenant, id="ann", password=PASSWORD, groups=pb.Groups(names=["hr"]))
    put(tenant, id="off", password=PASSWORD, disabled=True)
    put(tenant, id="none")
    assert list(client.login("ann", PASSWORD, tenant.name).principal.groups) == ["hr"]
    refusals = set()
    for user, password, name in (
        ("ann", "wrong", tenant.name),
        ("off", PASSWORD, tenant.name),
        ("none", PASSWORD, tenant.name),
        ("ghost", PASSWORD, tenant.name),
        ("ann", PASSWORD, "no-such-tenant"),
    ):
        with pytest.raises(Refusal) as refused:
            client.login(user, password, name)
        refusals.add((refused.value.reason, refused.value.message))
    assert refusals == {("UNAUTHENTICATED", "unauthenticated")}


@pytest.mark.parametrize("user", ["ann", "ghost"])
def test_guessing_is_throttled_whether_or_not_the_user_exists(tenant, client, user):
    put(tenant, id="ann", password=PASSWORD)
    reasons = [reason(client.login, user, "a wrong guess", tenant.name) for _ in range(13)]
    assert reasons[:10] == ["UNAUTHENTICATED"] * 10
    assert "OVERLOADED" in reasons[10:]


def test_exchange_follows_a_demotion_and_never_a_promotion(tenant, client):
    token = tenant.user("ann", ["dev", "hr"], 2).token()
    put(tenant, id="ann", groups=pb.Groups(names=["hr", "board"]), clearance=9, admin=True)
    who = exchange(client, token).principal
    assert (list(who.groups), who.clearance, list(who.scopes)) == (["hr"], 2, ["narrow"])
    put(tenant, id="ann", clearance=1)
    assert exchange(client, token).principal.clearance == 1


@pytest.mark.parametrize("change", [{"disabled": True}, {"password": PASSWORD}, None])
def test_disabling_a_new_password_and_re_creating_each_end_a_sign_in(tenant, client, change):
    token = tenant.user("ann").token()
    assert exchange(client, token).tokens
    if change:
        put(tenant, id="ann", **change)
    else:
        tenant.admin.directory.DeleteUser(pb.DeleteUserRequest(id="ann"))
    put(tenant, id="ann", disabled=False)
    assert reason(exchange, client, token) == "UNAUTHENTICATED"


def test_only_a_login_gives_admin_scope_and_losing_it_holds_at_once(tenant, client):
    put(tenant, id="root", admin=True, password=PASSWORD)
    listing = pb.ListCredentialsRequest()
    through_backend = client.act_for("root", tenant.directory_credential)
    assert reason(through_backend.directory.ListCredentials, listing) == "NOT_ALLOWED"
    signed_in = client.login("root", PASSWORD, tenant.name)
    assert len(signed_in.directory.ListCredentials(listing).credentials) == 1
    assert list(exchange(client, signed_in.token("llm_gateway")).principal.scopes) == ["narrow"]
    put(tenant, id="root", admin=False)
    assert reason(signed_in.directory.ListCredentials, listing) == "NOT_ALLOWED"


def test_credentials_are_of_one_kind_and_revocable(tenant, client):
    tenant.user("ann", ["hr"], 3)
    assert reason(client.act_for, "ghost", tenant.directory_credential) == "UNKNOWN_USER"
    assert reason(client.act_for, "ann", tenant.directory_credential[:-1] + "!") == "UNAUTHENTICATED"
    made = tenant.admin.directory.CreateCredential(pb.CreateCredentialRequest(kind="customer"))
    customer = client.act_for("ann", made.secret)
    assert (customer.principal.kind, customer.principal.clearance, customer.principal.groups) == (
        "customer",
        0,
        [],
    )
    token = customer.token()
    tenant.admin.directory.RevokeCredential(pb.RevokeCredentialRequest(id=made.credential.id))
    assert reason(client.act_for, "ann", made.secret) == reason(exchange, client, token) == "UNAUTHENTICATED"


def test_an_operators_admin_token_cannot_read(tenant):
    assert tenant.customer("operator").call("list_orders").matched_count == 0
    assert reason(tenant.admin.call, "list_orders") == "NOT_ALLOWED"


def test_a_verifier_reaches_only_its_own_tenants_and_a_name_is_never_reused(stack, client):
    verifier, operator = stack.secrets.verifier_credential, stack.secrets.operator_credential
    assert client.admin(operator).principal.tenant == "default"
    assert reason(client.admin, verifier) == "NOT_ALLOWED"
    assert (
        reason(client.operator(verifier).CreateTenant, pb.CreateTenantRequest(name="shop")) == "NOT_ALLOWED"
    )
    with throwaway_tenant(client, verifier) as short_lived:
        token = short_lived.customer("ann").token()
        listed = [
            each.name for each in client.operator(verifier).ListTenants(pb.ListTenantsRequest()).tenants
        ]
    assert short_lived.name in listed
    assert "default" not in listed
    assert reason(exchange, client, token) == "UNAUTHENTICATED"
    again = pb.CreateTenantRequest(name=short_lived.name)
    assert reason(client.operator(operator).CreateTenant, again) == "ALREADY_EXISTS"


def test_a_refused_batch_of_users_changes_nothing(tenant):
    put(tenant, id="ann")
    both = pb.PutUsersRequest(users=[pb.UserChange(id="bob"), pb.UserChange(id="ann")], only="add")
    assert reason(tenant.admin.directory.PutUsers, both) == "ALREADY_EXISTS"
    assert reason(put, tenant, only="set", id="bob") == "NOT_FOUND"
    assert reason(put, tenant, id="bob", password="short") == "INVALID_REQUEST"
    (reply,) = tenant.admin.directory.ListUsers(pb.ListUsersRequest())
    assert [user.id for user in reply.users] == ["ann"]


def test_a_user_in_a_thousand_groups_of_the_longest_names_gets_an_answer(tenant):
    session = tenant.user("ann", [f"{number:04}" + "가" * 60 for number in range(1000)])
    assert session.call("list_documents").matched_count == 0
    assert session.ask("내 주문 보여줘").steps
