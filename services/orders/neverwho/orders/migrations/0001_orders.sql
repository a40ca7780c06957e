-- Each table has one index, led by tenant and owner, so a read has one plan, and
-- somebody else's row is as far from it as a row that never existed.

CREATE TABLE customers (
    tenant text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    name text NOT NULL,
    grade text NOT NULL,
    points numeric,
    PRIMARY KEY (tenant, owner)
);

CREATE TABLE orders (
    tenant text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    -- The order number without case, spaces or punctuation.
    lookup text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    ordered_at timestamptz,
    status text COLLATE "C" NOT NULL,
    status_text text NOT NULL,
    currency text COLLATE "C" NOT NULL,
    total numeric NOT NULL,
    refunded numeric,
    -- [[product, sku, quantity or null, amount or null, folded product], ...]
    items jsonb NOT NULL,
    PRIMARY KEY (tenant, owner, lookup, id)
);

CREATE TABLE transactions (
    tenant text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    occurred_at timestamptz NOT NULL,
    -- A hash of the row's content, and which of the equal rows of its load it was.
    id text COLLATE "C" NOT NULL,
    type text COLLATE "C" NOT NULL,
    amount numeric NOT NULL CHECK (amount >= 0),
    currency text COLLATE "C" NOT NULL,
    counterparty text COLLATE "C" NOT NULL,
    memo text NOT NULL,
    account text NOT NULL,
    reference text NOT NULL,
    -- Folded: the counterparty and the memo, one to a line; and the account.
    folded_text text COLLATE "C" NOT NULL,
    folded_account text COLLATE "C" NOT NULL,
    PRIMARY KEY (tenant, owner, occurred_at, id)
);

ALTER TABLE customers ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY reading ON customers FOR SELECT TO :"reader"
    USING (tenant = current_setting('neverwho.tenant', true) AND owner = current_setting('neverwho.subject', true));
CREATE POLICY writing ON customers TO :"writer" USING (tenant = current_setting('neverwho.tenant', true));

ALTER TABLE orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY reading ON orders FOR SELECT TO :"reader"
    USING (tenant = current_setting('neverwho.tenant', true) AND owner = current_setting('neverwho.subject', true));
CREATE POLICY writing ON orders TO :"writer" USING (tenant = current_setting('neverwho.tenant', true));

ALTER TABLE transactions ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY reading ON transactions FOR SELECT TO :"reader"
    USING (tenant = current_setting('neverwho.tenant', true) AND owner = current_setting('neverwho.subject', true));
CREATE POLICY writing ON transactions TO :"writer" USING (tenant = current_setting('neverwho.tenant', true));

GRANT SELECT ON customers, orders, transactions TO :"reader";
GRANT SELECT, INSERT, UPDATE, DELETE ON customers, orders, transactions TO :"writer";
