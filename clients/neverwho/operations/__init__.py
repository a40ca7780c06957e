"""What an operator does to any stack: make its secrets and migrate its database."""
