import pytest

from neverwho.sdk.answers import Answer
from neverwho.v1.gateway_pb2 import AskRequest, Turn
from tests.questions import loading, world


@pytest.fixture(scope="module")
def ask(module_tenant):
    loading.load(module_tenant.admin)
    sessions = {person: module_tenant.customer(person) for person in (*world.PAYMENTS, *world.ORDERS)}
    sessions["staff"] = module_tenant.user("staff")

    def ask(person, turns):
        *earlier, text = turns.split(" >> ")
        request = AskRequest(
            question=text, history=[Turn(question=turn) for turn in earlier], today=str(world.TODAY)
        )
        return Answer.of(text, sessions[person].gateway.Ask(request))

    return ask
