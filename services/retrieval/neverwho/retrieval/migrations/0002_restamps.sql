-- Lets a reader of thousands of labels learn which of them changed, without listing them all.

ALTER TABLE stamps ADD COLUMN version bigint NOT NULL DEFAULT 0;

-- The latest changes of each stamp that has many labels, in a ring: a version's slot is a remainder of it.
-- `step` is the old mark XOR the new one, so the steps since a version lead from its mark to the present
-- one only if none is missing or overwritten.
CREATE TABLE restamps (
    tenant text COLLATE "C",
    member text COLLATE "C",
    clearance integer,
    slot integer,
    step bigint NOT NULL,
    label bigint NOT NULL,
    PRIMARY KEY (tenant, member, clearance, slot),
    FOREIGN KEY (tenant, member, clearance) REFERENCES stamps ON DELETE CASCADE
);

ALTER TABLE restamps ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY reading ON restamps FOR SELECT TO :"reader" USING (
    tenant = scope_tenant() AND clearance <= scope_clearance() AND member IN (SELECT unnest(scope_members())));
CREATE POLICY writing ON restamps TO :"writer" USING (tenant = scope_tenant());

GRANT SELECT ON restamps TO :"reader";
GRANT SELECT, INSERT, UPDATE ON restamps TO :"writer";
