"""The JSON Schema that editors use for completion."""

from typing import Any

from pydantic.json_schema import models_json_schema

from joulecast.spec.fields import Options
from joulecast.spec.models import kind_class, kind_names
from joulecast.spec.root import Spec


def json_schema() -> dict[str, Any]:
    kinds = [kind_class(kind) for kind in kind_names()]
    shapes: list[type[Options]] = [Spec, *kinds]
    references, shared = models_json_schema([(shape, "validation") for shape in shapes])
    definitions = shared["$defs"]
    forms = [{"enum": list(kind_names())}, *(references[kind, "validation"] for kind in kinds)]
    definitions["AnyModel"] = {"anyOf": forms}
    for kind in kinds:
        definitions[kind.__name__].setdefault("required", []).append("kind")
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **definitions.pop("Spec")}
    return _with_models(schema | {"title": "Joulecast spec", "$defs": definitions})


def _with_models(node: Any) -> Any:
    if isinstance(node, dict):
        if node.get("$comment") == "AnyModel":
            return {"$ref": "#/$defs/AnyModel"}
        return {key: _with_models(value) for key, value in node.items()}
    return [_with_models(item) for item in node] if isinstance(node, list) else node
