"""The four real services in this process, on a database and keys of their own.

Here locks can be removed and work counted, with no effect on any stack that holds somebody's data.
"""

from neverwho.contract.lab.services import Lab, open_lab

__all__ = ["Lab", "open_lab"]
