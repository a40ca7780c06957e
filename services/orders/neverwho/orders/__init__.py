"""Profiles, orders and transactions, by owner."""
