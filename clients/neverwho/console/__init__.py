"""The web console: a client of the gRPC API that holds nothing but the signed-in person's token."""
