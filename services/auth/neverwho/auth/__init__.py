"""Signs principals and keeps the directory."""
