-- Documents and security events under access labels.
--
-- Every index that a read can use leads with (tenant, label) or (tenant, member), so no read visits a
-- hidden row. Where a table has several, each is partial on a condition that only its own statements
-- imply. The planner then has one index to choose from, whatever the statistics say.

-- One row: what made the stored vectors and index entries.
CREATE TABLE model (name text NOT NULL, identity text NOT NULL);
INSERT INTO model VALUES ('', '');

-- Ids are hashes under the tenant's key.
CREATE TABLE tenants (tenant text COLLATE "C" PRIMARY KEY, key bytea NOT NULL);

-- A label exists while it holds something. Its clearance and members never change.
CREATE TABLE labels (
    tenant text COLLATE "C",
    label bigint,
    kind text COLLATE "C" NOT NULL CHECK (kind IN ('documents', 'events')),
    clearance integer NOT NULL,
    members text[] COLLATE "C" NOT NULL CHECK (cardinality(members) > 0),
    -- Those of its latest row in `changes`.
    version bigint NOT NULL DEFAULT 0,
    mark bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (tenant, label)
);

-- The labels again, by member.
CREATE TABLE audiences (
    tenant text COLLATE "C",
    member text COLLATE "C",
    kind text COLLATE "C",
    clearance integer,
    label bigint,
    PRIMARY KEY (tenant, member, kind, clearance, label)
);

-- A random number that is drawn again whenever a document changes under a label with this member and clearance.
CREATE TABLE stamps (
    tenant text COLLATE "C",
    member text COLLATE "C",
    clearance integer,
    mark bigint NOT NULL,
    PRIMARY KEY (tenant, member, clearance)
) WITH (fillfactor = 50);

-- The latest documents that entered, left or changed within each label. `mark` is random, which tells
-- this history from that of an earlier label with the same id, or of the database before a restore.
CREATE TABLE changes (
    tenant text COLLATE "C",
    label bigint,
    version bigint,
    mark bigint NOT NULL,
    document bigint NOT NULL,
    PRIMARY KEY (tenant, label, version)
);

CREATE TABLE documents (
    tenant text COLLATE "C" NOT NULL,
    label bigint NOT NULL,
    name text COLLATE "C" NOT NULL,
    id bigint NOT NULL,
    title text NOT NULL,
    -- Name and title, as they are compared.
    folded text COLLATE "C" NOT NULL,
    clause_count integer NOT NULL,
    passage_count integer NOT NULL,
    -- For writers alone. `handle` is the name, under which they find a document whatever its label.
    handle text COLLATE "C" NOT NULL GENERATED ALWAYS AS (name) STORED,
    source text NOT NULL,
    digest bytea NOT NULL
);
CREATE UNIQUE INDEX documents_by_label ON documents (tenant, label, name) WHERE label IS NOT NULL;
CREATE UNIQUE INDEX documents_by_handle ON documents (tenant, handle) WHERE handle IS NOT NULL;

CREATE TABLE passages (
    tenant text COLLATE "C" NOT NULL,
    label bigint NOT NULL,
    id bigint NOT NULL,
    document bigint NOT NULL,
    position integer NOT NULL,
    page integer NOT NULL,
    -- The document's name.
    name text COLLATE "C" NOT NULL,
    clause text NOT NULL,
    clause_key text COLLATE "C",
    title text NOT NULL,
    -- What a replica's index is built from.
    entry bytea NOT NULL,
    -- A hash of the text that `embedding` was made from.
    embedded bytea NOT NULL,
    embedding vector NOT NULL,
    text text NOT NULL
) WITH (toast_tuple_target = 8160);
CREATE UNIQUE INDEX passages_by_id ON passages (tenant, label, id) WHERE id IS NOT NULL;
CREATE UNIQUE INDEX passages_by_document ON passages (tenant, label, document, position) WHERE document IS NOT NULL;
CREATE INDEX passages_by_clause ON passages (tenant, label, clause_key) WHERE clause_key IS NOT NULL;

CREATE TABLE events (
    tenant text COLLATE "C" NOT NULL,
    label bigint NOT NULL,
    occurred_at timestamptz NOT NULL,
    -- A hash of the content, which equal events share.
    digest bigint NOT NULL,
    -- For writers alone, since it counts hidden rows too: numbers equal events, from 1.
    copy integer NOT NULL,
    event_type text COLLATE "C" NOT NULL,
    folded_host text COLLATE "C" NOT NULL,
    folded_source_address text COLLATE "C" NOT NULL,
    folded_login_name text COLLATE "C" NOT NULL,
    host text COLLATE "C" NOT NULL,
    source_address text COLLATE "C" NOT NULL,
    login_name text COLLATE "C" NOT NULL,
    program text NOT NULL,
    -- Program and message.
    folded_text text COLLATE "C" NOT NULL,
    message text NOT NULL
);
CREATE INDEX events_by_time ON events (tenant, label, occurred_at, digest) WHERE isfinite(occurred_at);
CREATE INDEX events_by_type ON events (tenant, label, event_type, occurred_at, digest)
    WHERE octet_length(event_type) > 0;
CREATE INDEX events_by_host ON events (tenant, label, folded_host, occurred_at, digest)
    WHERE octet_length(folded_host) > 0;
CREATE INDEX events_by_source_address ON events (tenant, label, folded_source_address, occurred_at, digest)
    WHERE octet_length(folded_source_address) > 0;
CREATE INDEX events_by_login_name ON events (tenant, label, folded_login_name, occurred_at, digest)
    WHERE octet_length(folded_login_name) > 0;
CREATE UNIQUE INDEX events_by_content ON events (tenant, occurred_at, digest, copy) WHERE copy > 0;

-- Row-level security. Readers get the access rule, applied to the transaction's scope; writers get one tenant.

CREATE FUNCTION scope_tenant() RETURNS text LANGUAGE sql STABLE
    RETURN current_setting('neverwho.tenant', true);
CREATE FUNCTION scope_clearance() RETURNS integer LANGUAGE sql STABLE
    RETURN nullif(current_setting('neverwho.clearance', true), '')::integer;
CREATE FUNCTION scope_members() RETURNS text[] LANGUAGE sql STABLE
    RETURN string_to_array(current_setting('neverwho.members', true), E'\n');

ALTER TABLE tenants ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE labels ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE audiences ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE stamps ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE changes ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE documents ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE passages ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
ALTER TABLE events ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;

CREATE POLICY reading ON labels FOR SELECT TO :"reader" USING (
    tenant = scope_tenant() AND clearance <= scope_clearance()
    -- An overlap of two sets. `&&` would compare every pair.
    AND (SELECT bool_or(member IN (SELECT unnest(scope_members()))) FROM unnest(members) member));
CREATE POLICY reading ON audiences FOR SELECT TO :"reader" USING (
    tenant = scope_tenant() AND clearance <= scope_clearance() AND member IN (SELECT unnest(scope_members())));
CREATE POLICY reading ON stamps FOR SELECT TO :"reader" USING (
    tenant = scope_tenant() AND clearance <= scope_clearance() AND member IN (SELECT unnest(scope_members())));

-- These are read a few rows at a time, so each row looks up its label, under the policy above.
CREATE POLICY reading ON passages FOR SELECT TO :"reader" USING (
    tenant = scope_tenant() AND (SELECT true FROM labels WHERE labels.label = passages.label));
CREATE POLICY reading ON changes FOR SELECT TO :"reader" USING (
    tenant = scope_tenant() AND (SELECT true FROM labels WHERE labels.label = changes.label));

-- These are counted, so a statement gathers the visible labels once. Through an array, they are always hashed.
CREATE POLICY reading ON documents FOR SELECT TO :"reader" USING (
    tenant = scope_tenant() AND label IN (SELECT unnest(ARRAY(
        SELECT label FROM audiences WHERE member = ANY (scope_members()) AND kind = 'documents'))));
CREATE POLICY reading ON events FOR SELECT TO :"reader" USING (
    tenant = scope_tenant() AND label IN (SELECT unnest(ARRAY(
        SELECT label FROM audiences WHERE member = ANY (scope_members()) AND kind = 'events'))));

CREATE POLICY writing ON tenants TO :"writer" USING (tenant = scope_tenant());
CREATE POLICY writing ON labels TO :"writer" USING (tenant = scope_tenant());
CREATE POLICY writing ON audiences TO :"writer" USING (tenant = scope_tenant());
CREATE POLICY writing ON stamps TO :"writer" USING (tenant = scope_tenant());
CREATE POLICY writing ON changes TO :"writer" USING (tenant = scope_tenant());
CREATE POLICY writing ON documents TO :"writer" USING (tenant = scope_tenant());
CREATE POLICY writing ON passages TO :"writer" USING (tenant = scope_tenant());
CREATE POLICY writing ON events TO :"writer" USING (tenant = scope_tenant());

CREATE POLICY indexing ON tenants FOR SELECT TO :"indexer" USING (true);
CREATE POLICY indexing ON labels FOR SELECT TO :"indexer" USING (tenant = scope_tenant());
CREATE POLICY indexing ON changes FOR SELECT TO :"indexer" USING (tenant = scope_tenant());
CREATE POLICY indexing ON passages FOR SELECT TO :"indexer" USING (tenant = scope_tenant());

GRANT SELECT ON model, labels, audiences, stamps, changes, passages TO :"reader";
GRANT SELECT (tenant, label, name, id, title, folded, clause_count, passage_count) ON documents TO :"reader";
GRANT SELECT (
    tenant, label, occurred_at, digest, event_type, folded_host, folded_source_address, folded_login_name,
    host, source_address, login_name, program, folded_text, message
) ON events TO :"reader";

GRANT SELECT, UPDATE ON model TO :"writer";
GRANT SELECT, INSERT, UPDATE, DELETE
    ON tenants, labels, audiences, stamps, changes, documents, passages, events TO :"writer";

-- The indexer reads no name and no text.
GRANT SELECT ON model, changes TO :"indexer";
GRANT SELECT (tenant) ON tenants TO :"indexer";
GRANT SELECT (tenant, label, kind, version, mark) ON labels TO :"indexer";
GRANT SELECT (tenant, label, id, document, entry) ON passages TO :"indexer";
