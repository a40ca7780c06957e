"""The local stack: embedded PostgreSQL and the four services on loopback."""
