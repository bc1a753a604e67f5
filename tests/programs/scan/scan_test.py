"""What `readpath scan` finds, prices and prints."""

import json
import re
import unittest

from scanning import (
    AT_COUNTER,
    BY_LANE,
    CASES,
    EVERY_KIND,
    HEAD,
    LOAD,
    LOCAL,
    POINTER,
    Scanning,
    module,
)


class ScanTest(Scanning):
    def test_the_answer_comes_first_and_the_worst_finding_next(self):
        lines = self.scan(EVERY_KIND).stdout.splitlines()
        self.assertEqual(lines[0], "3 of 5 kernels may gain; the worst comes first.")
        self.assertIn(
            "/src/a.cu:7: counts: T (1 KiB): 6.00 cycles over 1 KiB, 4.0×", "".join(lines)
        )
        self.assertTrue(any(line.startswith("/src/a.cu:7: lanes: T (1 KiB): ") for line in lines))
        slowdowns = [found["predicted"]["slowdown"] for found in self.findings(EVERY_KIND, "--all")]
        self.assertEqual(len(slowdowns), 4)
        self.assertEqual(slowdowns, sorted(slowdowns, reverse=True))

    def test_quiet_kernels_share_one_line_until_all_are_asked_for(self):
        def said(count, *options):
            quiet = {f"idle{n}": "" for n in range(count)}
            return self.scan(module(k=BY_LANE + LOAD, **quiet), *options).stdout

        self.assertIn("Without findings: nothing to gain in idle0 and idle1.", said(2))
        self.assertIn("Without findings: nothing to gain in 500 kernels.", said(500))
        self.assertEqual(said(500).count("\n"), said(2).count("\n"))
        self.assertNotIn("1 load of", said(2))
        listed = said(500, "--all").splitlines()
        self.assertIn("idle499: nothing to gain", listed)
        self.assertIn("    /src/a.cu:7: 1 load of 4 B, per-lane", listed)

    def test_a_cure_that_gains_nothing_is_shown_only_on_request(self):
        text = module(k=POINTER)
        self.assertEqual(self.findings(text), [])
        self.assertNotIn("__restrict__", self.scan(text).stdout)
        (found,) = self.findings(text, "--all")
        self.assertEqual((found["kind"], found["minor"]), ("not-read-only", True))
        self.assertIn("where __ldg takes", " ".join(self.scan(text, "--all").stdout.split()))

    def test_prose_fits_the_terminal(self):
        self.scan(EVERY_KIND)
        for columns, width in (("80", 80), ("50", 50)):
            lines = self.readpath("scan", "a.ptx", env={"COLUMNS": columns}).stdout.splitlines()
            prose = [line for line in lines if not re.match(r"\S+: ", line) or "Cure" in line]
            self.assertIn(max(map(len, prose)), range(width - 8, width + 1))

    def test_each_reason_is_said_once(self):
        escapes = BY_LANE + LOAD + "st.shared.u64 [%r1], %rd1;"
        text = module(_Z1kIiEvv=escapes, _Z1kIfEvv=escapes, other=escapes)
        said = " ".join(self.scan(text, "--all").stdout.split())
        for words in ("may differ", "Cure:", "stored to memory", "a.cu:7: k<int> and 1 more: T"):
            self.assertEqual(said.count(words), 1, words)
        self.assertEqual(said.count("not all reads could be followed"), 3)

    def test_a_per_lane_index_costs_a_range(self):
        cost = self.findings(module(k=BY_LANE + LOAD))[0]["predicted"]
        for field, like in (
            ("least_cycles", "constant/uniform"),
            ("most_cycles", "constant/random"),
            ("cured_cycles", "ldg/random"),
        ):
            (measured,) = (c for c in CASES if c["name"] == f"read/{like}/element:u32/bytes:1024")
            self.assertAlmostEqual(cost[field] / measured["cycles"]["median"], 1, delta=0.1)

    def test_the_run_says_where_the_small_cache_ends(self):
        for size, priced_as in (
            (400, []),
            (512, []),
            (516, [1024]),
            (1100, [1024]),
            (9000, [4096]),
        ):
            found = self.findings(module(size, k=AT_COUNTER))
            self.assertEqual([each["predicted"]["bytes"] for each in found], priced_as, size)

    def test_a_run_that_does_not_show_it_gives_no_figure(self):
        for sizes in ((), (4096,), (128,)):
            self.price_with(*sizes)
            (found,) = self.findings(module(400, k=AT_COUNTER))
            self.assertIsNone(found["predicted"])
            self.assertIn("runs/mine.json lacks", found["cost"])

    def test_cheap_misses_in_the_run_do_not_clear_a_table_past_the_cache(self):
        self.price_with(128, 512, 1024, missed=0.9)
        self.assertEqual(self.findings(module(512, k=AT_COUNTER)), [])
        (found,) = self.findings(module(1024, k=AT_COUNTER))
        self.assertIsNone(found["predicted"])
        self.assertIn("ends at 512 B", found["cost"])

    def test_a_loop_that_lanes_leave_one_by_one_has_no_uniform_load(self):
        body = "mov.u32 %r3, %tid.x;" + AT_COUNTER.replace("%r2, 0;", "%r2, %r3;")
        self.assertEqual(self.findings(module(k=body)), [])

    def test_a_table_gets_one_line_under_its_name_in_the_source(self):
        text = module(k=BY_LANE + LOAD + LOAD.replace("7", "9"))
        said = self.scan(re.sub(r"\bT\b", "_ZN12_INTERNAL_ab3lutE", text)).stdout
        self.assertIn("/src/a.cu:7: k: lut (1 KiB), on 2 lines: ", said)

    def test_what_cuobjdump_printed_is_read_too(self):
        entry = "\nFatbin ptx code:\n================\narch = sm_80\n\n"
        said = self.scan(entry + module(a="") + entry + module(b="")).stdout
        self.assertIn("Found nothing to gain in 2 kernels.", said)

    def test_a_copy_is_priced_only_by_one_of_about_its_size(self):
        for size, priced in (("1024", True), ("16", False)):
            (found,) = self.findings(module(k=LOCAL.replace("1024", size)))
            self.assertEqual(found["predicted"] is not None, priced)

    def test_restrict_is_not_advised_while_another_grid_may_write(self):
        self.assertEqual(self.findings(module(k="griddepcontrol.wait;" + POINTER), "--all"), [])

    def outlook(self, text):
        (kernel,) = json.loads(self.scan(text, "--json").stdout)["kernels"]
        return kernel["outlook"]

    def test_nothing_to_gain_is_said_only_where_the_code_shows_it(self):
        stream = "mov.u32 %r3, %tid.x; ld.param.u64 %rd1, [p]; mad.wide.u32 %rd2, %r3, 4, %rd1;"
        stream += "ld.global.nc.u32 %r1, [%rd2];"
        gather = stream + "mad.wide.u32 %rd3, %r1, 4, %rd1; ld.global.nc.u32 %r2, [%rd3];"
        chase = stream + "ld.global.u64 %rd3, [%rd2]; ld.global.u32 %r2, [%rd3];"
        for body, outlook, words in (
            (stream, "nothing-to-gain", "Found nothing to gain"),
            (gather, "needs-try", "only `readpath try` can tell in k"),
            (chase, "not-followed", "not all reads could be followed in k"),
        ):
            self.assertEqual(self.outlook(module(k=body)), outlook)
            said = self.scan(module(k=body)).stdout
            self.assertIn(words, said)
            self.assertEqual("nothing to gain" in said, body is stream)

    def test_a_reused_register_does_not_hide_a_table(self):
        def tables(between):
            body = "ld.param.u64 %rd1, [p]; ld.global.u32 %r1, [%rd1]; setp.eq.u32 %p1, %r1, 0;"
            body += f"{between} ld.param.u64 %rd1, [q]; L: st.global.u32 [%rd1], %r1;"
            text = module(k=body).replace(".u64 p)", ".u64 p, .param .u64 q)")
            (kernel,) = json.loads(self.scan(text, "--json", "--emit=out").stdout)["kernels"]
            self.assertEqual(list((self.folder / "out").iterdir()), [])
            return [(table["label"], table["movable"]) for table in kernel["tables"]]

        self.assertEqual(tables(""), [("argument 1", False)])
        self.assertEqual(tables("@%p1 bra M; add.u32 %r1, %r1, 1; M:"), [("argument 1", False)])
        for may_reach_the_store in ("@%p1 bra L;", "@%p1"):
            self.assertEqual(tables(may_reach_the_store), [])

    def test_a_module_with_too_many_constants_is_told_so(self):
        for more, told in ((64512, False), (64513, True)):
            text = module(k=BY_LANE + LOAD) + f".const .align 4 .b8 U[{more}];"
            said = " ".join(self.scan(text).stdout.split())
            self.assertEqual("constants take 65,537 bytes, which is over the limit" in said, told)
            self.assertEqual("64 KiB" in said, told)

    def test_a_chosen_kernel_shows_its_loads(self):
        for name in ("_Z5l", r"lanes\(unsigned"):
            self.assertIn("1 of 1 kernel", self.scan(EVERY_KIND, "--kernel", name).stdout)
        self.assertIn("1 load of 4 B, fixed", self.scan(EVERY_KIND, "--kernel", "plain").stdout)
        self.assertIn("none of 5", self.scan(EVERY_KIND, "--kernel", "x", code=2).stderr)

    def test_emit_lists_each_file_and_shortens_long_names(self):
        long = "k" * 300
        text = module(**dict.fromkeys(("k", long + "1", long + "2"), BY_LANE + LOAD))
        found = json.loads(self.scan(text, "--emit", "out/x", "--json").stdout)
        moves = [move for each in found["kernels"] for move in each["tables"][0]["moves"]]
        files = [self.folder / move["file"] for move in moves if move["file"]]
        self.assertEqual(len(files), 15)
        self.assertCountEqual(files, (self.folder / "out/x").iterdir())
        self.assertIn("ld.global.nc", (self.folder / "out/x/k.T.ldg.ptx").read_text())
        refused = {m["path"] for m in moves if m["reason"]}
        self.assertEqual(refused, {"constant", "texture", "shuffle", "registers"})
        self.assertIn("--emit 'a.ptx'", self.scan(text, "--emit", "a.ptx", code=2).stderr)

    def test_bad_input_gets_its_cause(self):
        for text, cause in (
            ("", "it is empty"),
            (EVERY_KIND[:-9], "cut short"),
            (HEAD, "defines no kernel"),
            (EVERY_KIND.replace("8.0", "42.0"), "a.ptx:1: PTX version 42.0 is unknown"),
            ("\x7fELF\x02", "cut short"),
        ):
            done = self.scan(text, code=2)
            self.assertIn(cause, done.stderr)
            self.assertEqual(done.stdout, "")
        for file, cause in ((__file__, "no CUDA code"), ("runs", "folder"), ("gone", "gone")):
            self.assertIn(cause, self.readpath("scan", file, code=2).stderr)

    def test_one_bad_file_does_not_lose_the_others(self):
        done = self.scan(EVERY_KIND, "gone.o", code=2)
        self.assertIn("gone.o", done.stderr)
        self.assertIn("3 of 5 kernels", done.stdout)

    def test_a_file_name_in_the_code_stays_text(self):
        text = EVERY_KIND.replace("/src/a.cu", r"\033[2J\377\012.cu")
        for options in ((), ("--json",)):
            self.assertNotIn("\x1b", self.scan(text, *options).stdout)


if __name__ == "__main__":
    unittest.main()
