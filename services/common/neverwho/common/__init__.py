"""What the services share: token check, access rule, guard, settings."""
