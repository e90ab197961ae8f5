"""Prints the JSON Schema of the socket's text frames: `docs/protocol.schema.json`."""

import json

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from voice_server.call import protocol


class _OnTheWire(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False

    def model_schema(self, schema):
        """`type` has a default in Python, but every frame must carry it."""
        message = super().model_schema(schema)
        return message | {"required": ["type", *message.get("required", [])]}


def socket_schema():
    adapters = {
        "ClientMessage": protocol.client_messages,
        "ServerMessage": protocol.server_messages,
    }
    unions, shared = TypeAdapter.json_schemas(
        [(name, "validation", adapter) for name, adapter in adapters.items()],
        schema_generator=_OnTheWire,
    )
    return {
        "$schema": _OnTheWire.schema_dialect,
        "title": f"A text frame of /ws/call, protocol {protocol.PROTOCOL}",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in adapters],
        "$defs": {name: union for (name, _), union in unions.items()} | shared["$defs"],
    }


if __name__ == "__main__":
    print(json.dumps(socket_schema(), indent=2))
