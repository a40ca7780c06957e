"""The narrowing RPCs. They hold the reader's pool and no other."""

from neverwho.common.call import Call
from neverwho.common.database import Database, Scope
from neverwho.common.paging import Page
from neverwho.common.token_check import TokenCheck
from neverwho.orders import money, order_reads, owned, transaction_reads
from neverwho.v1 import orders_pb2 as pb


class OrdersService:
    def __init__(self, reader: Database, tokens: TokenCheck) -> None:
        self._reader = reader
        self._tokens = tokens

    def _page(self, request: object, call: Call) -> Page:
        return Page.of(request, call.principal, self._tokens.ring)

    async def GetMyProfile(self, request: pb.GetMyProfileRequest, call: Call) -> pb.GetMyProfileResponse:
        query = owned.owned_by(call.principal)
        select = f"SELECT name, grade, points FROM customers WHERE {query.where}"
        for name, grade, points in await self._reader.fetch(Scope.of(call.principal), select, *query.values):
            profile = pb.Profile(name=name, grade=grade, points=money.plain(points))
            return pb.GetMyProfileResponse(found=True, profile=profile)
        return pb.GetMyProfileResponse(found=False)

    async def GetOrder(self, request: pb.GetOrderRequest, call: Call) -> pb.GetOrderResponse:
        return await order_reads.get_order(self._reader, call, request.order_id)

    async def ListOrders(self, request: pb.ListOrdersRequest, call: Call) -> pb.ListOrdersResponse:
        return await order_reads.list_orders(self._reader, call, request, self._page(request, call))

    async def SummarizeOrders(
        self, request: pb.SummarizeOrdersRequest, call: Call
    ) -> pb.SummarizeOrdersResponse:
        return await order_reads.summarize_orders(
            self._reader, call.principal, request, self._page(request, call)
        )

    async def ListTransactions(
        self, request: pb.ListTransactionsRequest, call: Call
    ) -> pb.ListTransactionsResponse:
        return await transaction_reads.list_transactions(
            self._reader, call, request, self._page(request, call)
        )

    async def SummarizeTransactions(
        self, request: pb.SummarizeTransactionsRequest, call: Call
    ) -> pb.SummarizeTransactionsResponse:
        page = self._page(request, call)
        return await transaction_reads.summarize_transactions(self._reader, call.principal, request, page)
