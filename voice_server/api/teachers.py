"""Teachers' accounts."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import AfterValidator, BaseModel, Field

from voice_server.api.access import ADMIN, Caller, Staff, ThisNode, require
from voice_server.api.fields import Name
from voice_server.limits import Filled, Id
from voice_server.school.accounts import new_password
from voice_server.store.teachers import Teacher
from voice_server.store.tokens import Issued

router = APIRouter(tags=["Teachers"])
Login = Annotated[str, Field(min_length=1, max_length=200), Filled, AfterValidator(str.casefold)]
Password = Annotated[str, Field(min_length=1, max_length=200)]
NewPassword = Annotated[str, Field(min_length=10, max_length=200)]


class SignIn(BaseModel):
    login: Login
    password: Password


class StaffOut(BaseModel):
    role: Literal["admin", "teacher"]
    name: str
    open_alerts: int


class PasswordChange(BaseModel):
    password: Password
    new_password: NewPassword


class TeacherIn(BaseModel):
    name: Name
    login: Login = Field(description="An email address, or any name. No mail is sent.")
    password: NewPassword | None = Field(None, description="Default: one is made.")


class TeacherWithPassword(BaseModel):
    id: str
    name: str
    login: str
    password: str = Field(description="Shown only now.")


class TeacherList(BaseModel):
    teachers: list[Teacher]


@router.post("/staff/sign-in")
async def sign_in_teacher(body: SignIn, node: ThisNode) -> Issued:
    """Gives a token that lasts twelve hours."""
    return await node.accounts.sign_in(body.login, body.password)


@router.get("/staff/me")
async def get_staff(staff: Staff, node: ThisNode) -> StaffOut:
    return StaffOut(
        role="teacher" if staff.teacher_id else "admin",
        name=staff.name,
        open_alerts=await node.stores.alerts.count_open(staff.teacher_id),
    )


@router.post("/staff/password")
async def change_password(body: PasswordChange, caller: Caller, node: ThisNode) -> Issued:
    """Signs the teacher out everywhere, and gives a new token."""
    require(caller, "teacher")
    teacher = await node.stores.teachers.get(caller.teacher_id or "")
    await node.accounts.check_password(teacher.login, body.password)
    await node.accounts.set_password(teacher, body.new_password)
    return await node.accounts.sign_in(teacher.login, body.new_password)


@router.get("/admin/teachers", dependencies=[ADMIN])
async def list_teachers(node: ThisNode) -> TeacherList:
    return TeacherList(teachers=await node.stores.teachers.all())


@router.post("/admin/teachers", status_code=201, dependencies=[ADMIN])
async def add_teacher(body: TeacherIn, node: ThisNode) -> TeacherWithPassword:
    password = body.password or new_password()
    teacher = await node.accounts.add_teacher(body.name, body.login, password)
    return TeacherWithPassword(**vars(teacher), password=password)


@router.post("/admin/teachers/{teacher_id}/password", dependencies=[ADMIN])
async def reset_password(teacher_id: Id, node: ThisNode) -> TeacherWithPassword:
    teacher, password = await node.stores.teachers.get(teacher_id), new_password()
    await node.accounts.set_password(teacher, password)
    return TeacherWithPassword(**vars(teacher), password=password)


@router.delete("/admin/teachers/{teacher_id}", status_code=204, dependencies=[ADMIN])
async def remove_teacher(teacher_id: Id, node: ThisNode) -> None:
    """Their classes and alerts pass to the admin."""
    await node.stores.teachers.remove(teacher_id)
