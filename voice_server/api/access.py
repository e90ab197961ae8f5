"""Who may reach what. Every route with learner data depends on one of these."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from voice_server.errors import NotFound, Refusal
from voice_server.limits import Id
from voice_server.node import Node
from voice_server.store.learners import Learner
from voice_server.store.sessions import Session
from voice_server.store.tokens import Bearer, Role

_Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _node(request: Request) -> Node:
    node: Node = request.app.state.node
    return node


ThisNode = Annotated[Node, Depends(_node)]


async def _caller(request: Request, node: ThisNode, credentials: _Credentials) -> Bearer:
    if not credentials:
        raise Refusal(401, "no_token", "Send the header `Authorization: Bearer TOKEN`.")
    bearer = await node.identity.identify(credentials.credentials)
    if bearer.learner_id:
        request.app.state.rates.charge(bearer.learner_id)
    return bearer


Caller = Annotated[Bearer, Depends(_caller)]


def require(caller: Bearer, *roles: Role) -> None:
    if caller.role not in roles:
        raise Refusal(403, "forbidden", f"This needs a token of the role {' or '.join(roles)}.")


async def _admin(caller: Caller) -> None:
    require(caller, "admin")


async def _account_keeper(caller: Caller) -> None:
    require(caller, "admin", "app")


ADMIN = Depends(_admin)
ACCOUNT_KEEPER = Depends(_account_keeper)


def check_reach(caller: Bearer, learner_id: str) -> None:
    if caller.role != "admin" and caller.learner_id != learner_id:
        raise Refusal(403, "forbidden", "This token does not reach that learner's data.")


async def _learner(learner_id: Id, caller: Caller, node: ThisNode) -> Learner:
    check_reach(caller, learner_id)
    return await node.stores.learners.get(learner_id)


async def _session(session_id: Id, caller: Caller, node: ThisNode) -> Session:
    session = await node.stores.sessions.get(session_id)
    if caller.role != "admin" and caller.learner_id != session.user_id:
        raise NotFound("session")
    return session


TheLearner = Annotated[Learner, Depends(_learner)]
TheSession = Annotated[Session, Depends(_session)]
