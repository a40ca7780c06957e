"""The contract kit: tests of the promise that run against any stack."""
