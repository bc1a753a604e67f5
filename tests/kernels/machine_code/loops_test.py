"""Proves what the measuring loops run. The architecture is $ARCHITECTURE.

$READPATH, if set, is the program, built for that architecture, and all its loops are inspected.
Otherwise a sample of them is compiled from the same headers.
"""

import os
import re
import unittest
from dataclasses import replace

import sass
from expectations import (
    BATCH,
    ELEMENT_BYTES,
    LOAD_OF,
    PATTERNS,
    UNIFORM_PATHS,
    Loop,
    counter_loads,
    faults_of,
    measuring_loops,
)


class MeasuringLoops(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        architecture, program = os.environ["ARCHITECTURE"], os.environ.get("READPATH")
        if program:
            cls.kernels = sass.disassemble(program, architecture)
        else:
            cls.kernels = sass.compile_kernels("sample_loops.cu", architecture)
        cls.loops = measuring_loops(cls.kernels)

    def test_every_path_pattern_and_element_is_there(self):
        for path in LOAD_OF:
            own = [loop for loop in self.loops if loop.path == path]
            reads = [loop for loop in own if loop.kind == "read"]
            self.assertEqual({loop.kind for loop in own}, {"read", "chase", "fixed", "reuse"}, path)
            self.assertEqual({loop.pattern for loop in reads}, PATTERNS, path)
            self.assertEqual({loop.element_bytes for loop in reads}, set(ELEMENT_BYTES.values()))

    def test_each_loop_has_the_loads_of_its_path_and_no_local_memory(self):
        faults = [f"{x.kernel.name}: {fault}" for x in self.loops for fault in faults_of(x)]
        self.assertFalse(faults, "\n" + "\n".join(faults))

    def kernels_on(self, template, path):
        found = [k for k in self.kernels if re.match(rf"{template}<{path}\b", k.name)]
        self.assertTrue(found, f"no {template} on {path}")
        return found

    def test_the_loop_counter_makes_uniform_loads_unless_an_indexed_one_is_forced(self):
        for path, load in LOAD_OF.items():
            for kernel in self.kernels_on("counter_loop", path):
                found = counter_loads(kernel)
                if path in UNIFORM_PATHS:
                    self.assertTrue(found and found <= sass.UNIFORM_LOADS, (kernel.name, found))
                else:
                    self.assertEqual(found, {load}, kernel.name)

    def test_the_stand_ins_for_real_kernels_use_no_local_memory(self):
        for kernel in self.kernels:
            if re.match(r"(launch|held|counter|filter)_loop<", kernel.name):
                self.assertFalse({"LDL", "STL"} & {i.name for i in kernel.code}, kernel.name)

    def test_a_bare_load_takes_its_address_straight_from_the_one_before(self):
        for path in ("Constant", "Param", "Ldg", "Shared", "Global"):
            (kernel,) = self.kernels_on("bare_chase", path)
            bodies = ([i for i in b if i.kind == LOAD_OF[path]] for b in kernel.loops())
            chain = min((body for body in bodies if len(body) >= BATCH), key=len)
            for before, after in zip(chain, chain[1:], strict=False):
                result = before.operands.split(",")[0]
                self.assertRegex(after.operands, rf"\[{result}\b", kernel.name)

    def test_a_lost_or_foreign_load_would_be_noticed(self):
        for loop in self.loops:
            if loop.load is None or (loop.kind == "fixed" and loop.path in UNIFORM_PATHS):
                continue
            own = [i.address for i in loop.kernel.code if i.kind == loop.load]
            for opcode in ("NOP", "LD.E"):
                # One in every few, so that each loop of the kernel is hit.
                hit = set(own[:: BATCH // 2])
                code = [
                    replace(i, opcode=opcode) if i.address in hit else i for i in loop.kernel.code
                ]
                self.assertTrue(faults_of(Loop(replace(loop.kernel, code=code))), loop.kernel.name)


if __name__ == "__main__":
    unittest.main()
