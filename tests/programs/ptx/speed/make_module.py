"""usage: make_module.py MEGABYTES [one] > big.ptx     Input for timing `readpath scan`.

Each kernel has a table of its own, and loops with a branch that lanes take differently. With `one`,
all the loops are in one kernel.
"""

import sys

LOOP = """
\t.loc\t1 {line} 5
\tmov.u32 \t%r{a}, 0;
$L__BB_{a}:
\tmul.wide.u32 \t%rd{a}, %r{a}, 4;
\tadd.s64 \t%rd{b}, %rd1, %rd{a};
\tld.const.u32 \t%r{b}, [%rd{b}];
\tsetp.lt.u32 \t%p{a}, %r{b}, %r1;
\t@%p{a} bra \t$L__BB_{b};
\tand.b32 \t%r{c}, %r2, 255;
\tmad.wide.u32 \t%rd{c}, %r{c}, 4, %rd1;
\tld.const.u32 \t%r{d}, [%rd{c}];
\txor.b32 \t%r2, %r2, %r{d};
$L__BB_{b}:
\tmad.lo.s32 \t%r2, %r2, 33, %r{b};
\tadd.s32 \t%r{a}, %r{a}, 1;
\tsetp.lt.u32 \t%p{b}, %r{a}, %r0;
\t@%p{b} bra \t$L__BB_{a};
"""
START = """
.const .align 4 .b8 table{k}[{size}];
.visible .entry kernel{k}(.param .u64 out, .param .u32 count)
{{
\t.reg .pred \t%p<{registers}>;
\t.reg .b32 \t%r<{registers}>;
\t.reg .b64 \t%rd<{registers}>;
\tld.param.u64 \t%rd0, [out];
\tld.param.u32 \t%r0, [count];
\tmov.u64 \t%rd1, table{k};
\tmov.u32 \t%r1, %tid.x;
\tmov.u32 \t%r2, %r1;
"""
END = "\tst.global.u32 \t[%rd0], %r2;\n\tret;\n}\n"


def main():
    wanted = int(float(sys.argv[1]) * 1e6)
    loops = wanted if sys.argv[2:] == ["one"] else 40
    written = sys.stdout.write('.version 8.0\n.target sm_80\n.address_size 64\n.file 1 "big.cu"\n')
    k = 0
    while written < wanted:
        k += 1
        written += sys.stdout.write(START.format(k=k, size=1024 + 4 * k, registers=4 * loops + 4))
        for a in range(4, 4 * loops + 4, 4):
            written += sys.stdout.write(LOOP.format(line=a, a=a, b=a + 1, c=a + 2, d=a + 3))
            if written >= wanted:
                break
        written += sys.stdout.write(END)


if __name__ == "__main__":
    main()
