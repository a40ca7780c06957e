"""The tenant that holds the sample, apart from any data of yours."""

from datetime import datetime
from itertools import count
from zoneinfo import ZoneInfo

from neverwho.demo.sample import TIME_ZONE, load_sample
from neverwho.sdk import Client, Refusal, Tenant
from neverwho.sdk.home import Home
from neverwho.v1.auth_pb2 import CreateTenantRequest, ListTenantsRequest


def sample_tenant(client: Client, operator_credential: str, home: Home) -> Tenant:
    """Loads the sample afresh, and only ever into a tenant that the demo made."""
    operator = client.operator(operator_credential)
    name = home.read("demo").get("tenant", "")
    if name not in {tenant.name for tenant in operator.ListTenants(ListTenantsRequest()).tenants}:
        for number in count(1):
            name = "sample" if number == 1 else f"sample-{number}"
            try:
                operator.CreateTenant(CreateTenantRequest(name=name, time_zone=TIME_ZONE))
                break
            except Refusal as refusal:
                if refusal.reason != "ALREADY_EXISTS":
                    raise
        home.write("demo", {"tenant": name})
    tenant = Tenant(client, operator_credential, name)
    load_sample(tenant, datetime.now(ZoneInfo(TIME_ZONE)).date())
    return tenant
