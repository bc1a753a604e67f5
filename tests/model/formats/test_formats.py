import importlib.util
import itertools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def tool(*arguments):
    return subprocess.check_output([os.environ["FORMAT_TOOL"], *arguments], text=True)


def needs(module):
    return unittest.skipUnless(importlib.util.find_spec(module), f"{module} is not installed")


@needs("jsonschema")
class Schema(unittest.TestCase):
    def setUp(self):
        import jsonschema

        self.schema = json.loads((ROOT / "results/schema.json").read_text())
        jsonschema.Draft202012Validator.check_schema(self.schema)
        self.validator = jsonschema.Draft202012Validator(self.schema)

    def test_written_and_recorded_runs_are_valid(self):
        self.validator.validate(json.loads(tool()))
        for file in [
            ROOT / "tests/model/results/fixtures/schema1.json",
            *ROOT.glob("results/*.json"),
        ]:
            if file.name != "schema.json":
                with self.subTest(file.name):
                    self.validator.validate(json.loads(file.read_text()))

    def test_every_written_field_is_described(self):
        run = json.loads(tool())
        ours = run["context"]["readpath"]
        for name, value in [
            ("readpath", ours),
            ("gpu", ours["gpu"]),
            ("case", run["cases"][0] | run["cases"][1] | run["cases"][2]),
            ("row", run["benchmarks"][0]),
        ]:
            self.assertEqual(set(value), set(self.schema["$defs"][name]["properties"]))

    def test_faults_are_invalid(self):
        for fault in [{"status": "odd"}, {"status": "failed"}, {"cycles": 1}, {"name": "x"}]:
            run = json.loads(tool())
            run["cases"][0].update(fault)
            self.assertFalse(self.validator.is_valid(run), fault)


@needs("numpy")
class NumPy(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def assert_reads_as(self, file, array):
        self.assertEqual([int(word) for word in tool(file).split()], array.ravel().tolist())

    def test_every_type_order_and_version(self):
        import numpy

        array = numpy.random.default_rng(1).integers(0, 127, (3, 1, 5, 32))
        versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
        types = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"]
        for ends, code, order in itertools.product("<>", types, "CF"):
            with self.subTest(ends + code + order):
                with open(self.folder / "t.npy", "wb") as file:
                    saved = array.astype(ends + code, order=order)
                    numpy.lib.format.write_array(file, saved, next(versions))
                self.assert_reads_as(self.folder / "t.npy", array)

    def test_savetxt(self):
        import numpy

        styles = [{}, {"delimiter": ",", "header": "lanes"}, {"fmt": "%#x"}, {"fmt": "%12.3f"}]
        for shape, style in itertools.product([(70,), (3, 32)], styles):
            with self.subTest(shape=shape, style=style):
                array = numpy.random.default_rng(2).integers(0, 2**31 - 1, shape)
                numpy.savetxt(self.folder / "t.txt", array, **style)
                self.assert_reads_as(self.folder / "t.txt", array)


if __name__ == "__main__":
    unittest.main()
