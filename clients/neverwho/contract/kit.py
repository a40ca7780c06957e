"""What the checks of one run share. Each part is made when a check first needs it, and removed at the end."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import TYPE_CHECKING, Any, Self, TypeVar

from neverwho.contract.cases import Skipped
from neverwho.contract.target import Target
from neverwho.contract.twins import Recording, Twins
from neverwho.contract.world import Additions, World, open_world
from neverwho.sdk import Tenant, throwaway_tenant

if TYPE_CHECKING:
    from neverwho.contract.lab import Lab
    from neverwho.local.stack import Stack

T = TypeVar("T")

_LOCAL_ONLY = "runs against the local stack only"


class Kit:
    def __init__(self, target: Target, seed: int = 0, additions: Additions | None = None) -> None:
        self.target = target
        self.seed = seed
        self._additions = additions or Additions()
        self._opened = ExitStack()
        self._made: dict[object, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def once(self, key: object, make: Callable[[], T]) -> T:
        """What failed to be made fails every check that needs it, and is not tried again."""
        if key not in self._made:
            try:
                self._made[key] = make()
            except Exception as error:
                self._made[key] = error
        made: T | Exception = self._made[key]
        if isinstance(made, Exception):
            raise made
        return made

    def keep(self, resource: AbstractContextManager[T]) -> T:
        return self._opened.enter_context(resource)

    def tenant(self) -> Tenant:
        """A new, empty one."""
        return self.keep(throwaway_tenant(self.target.client, self.target.credential))

    def _new_world(self) -> World:
        return self.keep(open_world(self.target, self._additions, self.seed))

    @property
    def world(self) -> World:
        """The visible and the hidden data, without the crowds. Checks leave it as it is."""

        def make() -> World:
            world = self._new_world()
            world.hide()
            return world

        return self.once("world", make)

    def twins(self, observe: Callable[["Kit", World], Recording]) -> Twins:
        return self.once(observe, lambda: Twins.record(self._new_world(), lambda world: observe(self, world)))

    @property
    def stack(self) -> "Stack":
        if self.target.stack is None:
            raise Skipped(_LOCAL_ONLY)
        return self.target.stack

    @property
    def lab(self) -> "Lab":
        if self.target.lab:
            return self.target.lab
        if self.target.stack is None:
            raise Skipped(_LOCAL_ONLY)
        from neverwho.contract.lab import open_lab

        return self.once("lab", lambda: self.keep(open_lab()))

    @property
    def in_lab(self) -> "Kit":
        """This kit, with the lab as its target."""
        if self.target.lab:
            return self
        return self.once("in lab", lambda: self.keep(Kit(self.lab.target, self.seed, self._additions)))
