-- The audit trail. Serving roles append to it and cannot alter it.

CREATE TABLE audit (
    tenant text COLLATE "C" NOT NULL,
    at timestamptz NOT NULL,
    request_id text NOT NULL,
    subject text NOT NULL,
    kind text NOT NULL,
    via text NOT NULL,
    rpc text NOT NULL,
    outcome text NOT NULL,
    count integer NOT NULL,
    -- One to a line.
    details text NOT NULL
);
CREATE INDEX audit_by_time ON audit (tenant, at);

-- One row, which only the migration job writes.
CREATE TABLE audit_retention (days integer NOT NULL CHECK (days > 0));
INSERT INTO audit_retention VALUES (730);

ALTER TABLE audit ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY appending ON audit FOR INSERT TO :"reader" WITH CHECK (true);
CREATE POLICY reviewing ON audit FOR SELECT TO :"writer"
    USING (tenant = current_setting('neverwho.tenant', true));
GRANT INSERT ON audit TO :"reader";
GRANT SELECT ON audit TO :"writer";

CREATE FUNCTION expire_audit() RETURNS void
    LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
    BEGIN ATOMIC
        DELETE FROM audit WHERE at < now() - make_interval(days => (SELECT days FROM audit_retention));
    END;
REVOKE ALL ON FUNCTION expire_audit FROM PUBLIC;
GRANT EXECUTE ON FUNCTION expire_audit TO :"writer";
