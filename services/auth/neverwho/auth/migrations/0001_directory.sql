-- A deleted tenant keeps its row, so that its name, and with it its audit trail
-- and any token still in flight, can never pass to somebody else.
CREATE TABLE tenants (
    tenant text COLLATE "C" PRIMARY KEY,
    time_zone text NOT NULL,
    deleted boolean NOT NULL DEFAULT false
);

CREATE TABLE users (
    tenant text COLLATE "C" NOT NULL REFERENCES tenants,
    id text COLLATE "C" NOT NULL,
    groups text[] NOT NULL,
    clearance integer NOT NULL,
    admin boolean NOT NULL,
    disabled boolean NOT NULL,
    password_hash text,
    has_password boolean GENERATED ALWAYS AS (password_hash IS NOT NULL) STORED,
    -- Random. Tokens carry it, so changing it ends the user's sign-ins.
    generation text NOT NULL,
    PRIMARY KEY (tenant, id)
);

CREATE TABLE credentials (
    tenant text COLLATE "C" NOT NULL REFERENCES tenants,
    id text COLLATE "C" NOT NULL,
    kind text NOT NULL CHECK (kind IN ('directory', 'customer')),
    secret_hash text NOT NULL,
    note text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant, id)
);

ALTER TABLE users ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY reading ON users FOR SELECT TO :"reader", :"login"
    USING (tenant = current_setting('neverwho.tenant', true) AND id = current_setting('neverwho.subject', true));
CREATE POLICY writing ON users TO :"writer" USING (tenant = current_setting('neverwho.tenant', true));

ALTER TABLE credentials ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_tenant ON credentials TO :"reader", :"writer"
    USING (tenant = current_setting('neverwho.tenant', true));

GRANT SELECT ON tenants TO :"reader", :"login";
GRANT SELECT, INSERT, UPDATE (deleted) ON tenants TO :"writer";
GRANT SELECT ON users TO :"login";
GRANT SELECT (tenant, id, groups, clearance, admin, disabled, has_password, generation)
    ON users TO :"reader", :"writer";
GRANT INSERT, UPDATE, DELETE ON users TO :"writer";
GRANT SELECT ON credentials TO :"reader";
GRANT SELECT, INSERT, DELETE ON credentials TO :"writer";
