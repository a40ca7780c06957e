"""Documents and security events, under access labels."""
