"""A small made-up company, in Korean and English, and the scenes that `neverwho demo` shows."""
