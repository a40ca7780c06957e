"""For commands that have a tenant or a stack to clean up."""

import signal


def treat_termination_as_ctrl_c() -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        # nohup has asked for one to be ignored.
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
