"""The JSON Schema of a spec, for editors and for suggestions in error messages."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from generator.spec.model import Spec
from generator.spec.section import Section, listed


class _AsWritten(GenerateJsonSchema):
    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        many = super().function_before_schema(schema)
        if schema["function"]["function"] is listed:
            return {"anyOf": [many["items"], many]}
        return many

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        """TOML has no null: such a key is left out."""
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if schema.get("default") is None or isinstance(schema["default"], Section):
            return self.generate_inner(schema["schema"])
        return super().default_schema(schema)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema(model: type[Section]) -> dict[str, Any]:
    return {"$schema": _AsWritten.schema_dialect} | model.model_json_schema(schema_generator=_AsWritten)


def schema_text() -> str:
    return json.dumps(json_schema(Spec), indent=2) + "\n"
