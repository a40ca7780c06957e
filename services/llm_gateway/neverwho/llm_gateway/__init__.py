"""Answers questions through narrowing tools alone."""
