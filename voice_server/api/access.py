"""Who may reach what. Every route with learner data depends on one of these."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from voice_server.errors import NotFound, Refusal
from voice_server.identity import OWN_IDS
from voice_server.limits import Id
from voice_server.node import Node
from voice_server.store.classes import SchoolClass
from voice_server.store.learners import Learner
from voice_server.store.sessions import Session
from voice_server.store.tokens import Bearer, Role

# The log names a read by the last word of its path, except for these.
_WHAT_IS_READ = {
    "{learner_id}": "account",
    "{session_id}": "reports",
    "sessions": "reports",
    "reads": "this log",
}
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


async def _staff(caller: Caller) -> Bearer:
    require(caller, "admin", "teacher")
    return caller


Staff = Annotated[Bearer, Depends(_staff)]


def check_reach(caller: Bearer, learner_id: str) -> None:
    """For speaking as a learner, which their teacher may not do."""
    if caller.role != "admin" and caller.learner_id != learner_id:
        raise _out_of_reach()


def _out_of_reach() -> Refusal:
    return Refusal(403, "forbidden", "This token does not reach that learner's data.")


async def _reaches(caller: Bearer, learner_id: str, node: Node) -> bool:
    if caller.teacher_id:
        return await node.stores.pupils.is_taught_by(learner_id, caller.teacher_id)
    return caller.role == "admin" or caller.learner_id == learner_id


async def _log_read(request: Request, caller: Bearer, learner_id: str, node: Node) -> None:
    if request.method == "GET" and caller.learner_id != learner_id:
        last_word = request.scope["route"].path.rpartition("/")[2]
        what = _WHAT_IS_READ.get(last_word, last_word)
        await node.stores.reads.note(caller, what, "user_id", [learner_id])


async def _learner(learner_id: Id, request: Request, caller: Caller, node: ThisNode) -> Learner:
    if not await _reaches(caller, learner_id, node):
        raise _out_of_reach()
    learner = await node.stores.learners.get(learner_id)
    await _log_read(request, caller, learner_id, node)
    return learner


async def _session(session_id: Id, request: Request, caller: Caller, node: ThisNode) -> Session:
    session = await node.stores.sessions.get(session_id)
    if not await _reaches(caller, session.user_id, node):
        raise NotFound("session")
    await _log_read(request, caller, session.user_id, node)
    return session


async def _me(caller: Caller, node: ThisNode) -> Learner:
    require(caller, "learner")
    return await node.stores.learners.get(caller.learner_id or "")


async def _account(learner_id: Id, caller: Caller, node: ThisNode) -> Learner:
    require(caller, "admin", "app")
    learner = await node.stores.learners.get(learner_id)
    if caller.role == "app" and (learner.school_class or learner.guest):
        raise _out_of_reach()
    check_external_id(caller, learner.external_id)
    return learner


def check_external_id(caller: Bearer, external_id: str | None) -> None:
    if caller.role == "app" and (external_id or "").startswith(OWN_IDS):
        raise _out_of_reach()


async def _erasable(learner_id: Id, request: Request, caller: Caller, node: ThisNode) -> Learner:
    if caller.role == "app":  # An application erases a learner when it deletes their account.
        return await _account(learner_id, caller, node)
    return await _learner(learner_id, request, caller, node)


async def _class(class_id: Id, staff: Staff, node: ThisNode) -> SchoolClass:
    school_class = await node.stores.classes.get(class_id)
    if staff.teacher_id and school_class.teacher_id != staff.teacher_id:
        raise NotFound("class")
    return school_class


TheLearner = Annotated[Learner, Depends(_learner)]
Me = Annotated[Learner, Depends(_me)]
TheAccount = Annotated[Learner, Depends(_account)]  # For managing a learner's tokens.
Erasable = Annotated[Learner, Depends(_erasable)]
TheClass = Annotated[SchoolClass, Depends(_class)]
TheSession = Annotated[Session, Depends(_session)]
