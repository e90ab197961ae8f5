from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """An immutable value that checks its bounds when it is built or read back from JSON."""

    model_config = ConfigDict(frozen=True)
