"""One more process of a service, on the shared stack, with settings of its own."""

from contextlib import contextmanager
from functools import partial

from neverwho.local.processes import any_port
from neverwho.local.stack import is_serving


@contextmanager
def replica(stack, service, **settings):
    """Yields its address. `model="x"` sets NEVERWHO_MODEL. Its log is `stack.log(address)`."""
    address = f"127.0.0.1:{any_port()}"
    variables = {f"NEVERWHO_{name.upper()}": str(value) for name, value in settings.items()}
    process = stack.spawn(service, stack.log(address), variables | {"NEVERWHO_LISTEN": address})
    try:
        process.wait_until(partial(is_serving, address), service, stack.log(address), 120)
        yield address
    finally:
        process.stop()
