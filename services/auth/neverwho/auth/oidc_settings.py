"""Which OpenID Connect provider auth trusts, and what its claims mean."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from neverwho.common.channels import is_safe_url
from neverwho.common.errors import SetupError
from neverwho.common.limits import LIMITS
from neverwho.common.principal import DEFAULT_TENANT
from neverwho.common.settings import Settings

MOST_CLEARANCE = 1000
# People can change these, or inherit them from somebody who left.
_UNSTABLE_CLAIMS = {"email", "mail", "upn", "unique_name", "preferred_username", "name", "nickname"}


class OidcSettings(Settings):
    oidc_issuer: str = Field(
        "", description="The provider's issuer, exactly as in its tokens. Empty means off."
    )
    oidc_client_id: str = Field("", description="The audience of the ID tokens that sign people in.")
    mcp_url: str = Field("", description="The MCP server's public URL: the audience of its access tokens.")
    oidc_mcp_audience: str = Field("", description="That audience, where the provider writes another.")
    oidc_subject_claim: str = Field("sub", description="The claim with a person's stable id.")
    oidc_tenant: str = Field(DEFAULT_TENANT, description="The tenant that the provider's people belong to.")
    oidc_tenant_claim: str = Field("", description="A claim that names the tenant instead.")
    oidc_groups_claim: str = Field("groups", description="The claim with the list of groups.")
    oidc_clearance_claim: str = Field("", description="A claim with the clearance, a whole number.")
    oidc_group_clearances: dict[str, Annotated[int, Field(ge=0, le=MOST_CLEARANCE)]] = Field(
        {}, description='The clearance that each group gives, as {"executives": 3}.'
    )
    oidc_session_seconds: int = Field(
        LIMITS.login_token_seconds,
        ge=60,
        le=LIMITS.login_token_seconds,
        description="How long a sign-in lasts.",
    )

    @property
    def mcp_audience(self) -> str:
        return self.oidc_mcp_audience or self.mcp_url

    @model_validator(mode="after")
    def _check_oidc(self) -> Self:
        if not self.oidc_issuer:
            return self
        if not is_safe_url(self.oidc_issuer):
            raise SetupError("NEVERWHO_OIDC_ISSUER must be an https URL: copy it from the provider")
        if not (self.oidc_client_id or self.mcp_audience):
            raise SetupError(
                "NEVERWHO_OIDC_ISSUER needs an audience: set NEVERWHO_OIDC_CLIENT_ID or NEVERWHO_MCP_URL"
            )
        if self.oidc_client_id == self.mcp_audience:
            raise SetupError(
                "an MCP token would sign its holder in: give MCP an audience other than the client id"
            )
        if self.oidc_subject_claim.lower() in _UNSTABLE_CLAIMS:
            raise SetupError(
                "NEVERWHO_OIDC_SUBJECT_CLAIM names a claim that can change hands: use sub or oid"
            )
        return self
