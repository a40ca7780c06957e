"""Generated messages and stubs of the neverwho.v1 API."""
