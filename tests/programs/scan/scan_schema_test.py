import json
import unittest
from importlib.util import find_spec

from scanning import EVERY_KIND

from program import CHECKOUT, ProgramTest


def closed(schema):
    """The schema, with no room for a field that it does not name."""
    if not isinstance(schema, dict):
        return schema
    copy = {key: closed(value) for key, value in schema.items()}
    return {**copy, "additionalProperties": False} if "required" in schema else copy


@unittest.skipUnless(find_spec("jsonschema"), "needs jsonschema")
class Schema(ProgramTest):
    def test_names_every_field(self):
        import jsonschema

        schema = json.loads((CHECKOUT / "programs/output/scan/scan.schema.json").read_text())
        (self.folder / "a.ptx").write_text(EVERY_KIND)
        found = json.loads(
            self.readpath("scan", "a.ptx", "--json", "--all", "--emit", "out").stdout
        )
        jsonschema.validate(found, closed(schema))
        found["kernels"][0]["tables"][0]["loads"][0]["index"] = "other"
        self.assertRaises(jsonschema.ValidationError, jsonschema.validate, found, schema)


if __name__ == "__main__":
    unittest.main()
