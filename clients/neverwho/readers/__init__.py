"""Turns people's files into the messages that the admin RPCs take."""
