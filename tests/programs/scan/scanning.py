"""PTX written here, so that the tests of `readpath scan` need no toolkit."""

import json

from made_up import case
from program import CHECKOUT, ProgramTest

RECORDED = json.loads((CHECKOUT / "results/h100.json").read_text())
CASES = [
    each
    for each in RECORDED["cases"]
    if each["suite"] in ("read", "argument") and "loop:" not in each["name"]
]
HEAD = '.version 8.0\n.target sm_80\n.address_size 64\n.file 1 "/src/a.cu"\n'
BY_LANE = "mov.u32 %r1, %tid.x; mov.u64 %rd1, T; mad.wide.u32 %rd2, %r1, 4, %rd1;"
LOAD = "\n.loc 1 7 1\nld.const.u32 %r2, [%rd2];"
AT_COUNTER = (
    "mov.u64 %rd2, T; L:" + LOAD + "add.u64 %rd2, %rd2, 4; setp.ne.u32 %p1, %r2, 0; @%p1 bra L;"
)
POINTER = "ld.param.u64 %rd1, [p]; cvta.to.global.u64 %rd2, %rd1; ld.global.u32 %r1, [%rd2];"
LOCAL = (
    ".local .align 4 .b8 L[1024]; mov.u64 %rd1, L; st.local.u32 [%rd1], 5;"
    "add.s64 %rd2, %rd1, %rd3; ld.local.u32 %r1, [%rd2];"
)


def kernel(name, body):
    registers = ".reg .b32 %r<8>; .reg .b64 %rd<8>; .reg .pred %p<2>;"
    return f".visible .entry {name}(.param .u64 p) {{ {registers}\n{body} ret; }}\n"


def module(size=1024, **bodies):
    kernels = "".join(kernel(name, body) for name, body in bodies.items())
    return f"{HEAD}.const .align 4 .b8 T[{size}];\n{kernels}"


def counter_cases(sizes, missed):
    """This GPU's small cache holds 512 bytes."""
    for size in sizes:
        tail = f"sequential/element:u32/bytes:{size}/loop:counter"
        yield case(f"read/constant/{tail}", 0.8 if size <= 512 else missed)
        yield case(f"read/constant_indexed/{tail}", 1.5)


EVERY_KIND = module(
    plain=POINTER, counts=AT_COUNTER, _Z5lanesPj=BY_LANE + LOAD, copies=LOCAL, idle=""
)


class Scanning(ProgramTest):
    def setUp(self):
        super().setUp()
        self.price_with(128, 512, 1024, 4096)

    def price_with(self, *sizes, missed=6):
        cases = [*CASES, *counter_cases(sizes, missed)]
        self.save("runs/mine.json", {**RECORDED, "benchmarks": [], "cases": cases})

    def scan(self, text, *options, code=0):
        (self.folder / "a.ptx").write_text(text, encoding="utf-8")
        return self.readpath("scan", "a.ptx", *options, code=code)

    def findings(self, text, *options, code=0):
        return json.loads(self.scan(text, "--json", *options, code=code).stdout)["findings"]
