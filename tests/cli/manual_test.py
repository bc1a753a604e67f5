"""Runs the commands that the manual shows, with any GPU hidden."""

import re
import shlex
import shutil
import struct
import subprocess
import unittest

from program import CHECKOUT, ProgramTest, needs_drawing

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
MEASURING = {"run", "try", "check", "validate"}


def commands_of(page):
    blocks = re.findall(r"```(?:sh|console)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    for line in lines:
        needs_a_gpus_file = "--replay" in line or "check before.json" in line
        if re.match(r"(\$ )?readpath [a-z-]", line) and not ("[" in line or needs_a_gpus_file):
            yield shlex.split(line.removeprefix("$ "), comments=True)[1:]


class Manual(ProgramTest):
    def add_the_files_that_it_names(self):
        shutil.copytree(CHECKOUT / "results", self.folder / "results")
        for name in ("old.json", "new.json", "run.json"):
            shutil.copy(CHECKOUT / "results/h100.json", self.folder / name)
        for name in ("app", "gamma"):
            shutil.copy(CHECKOUT / "tests/fuzz/seeds/ptx/loop", self.folder / name)
            (self.folder / name).chmod(0o755)
        header = b"{'descr': '<i4', 'fortran_order': False, 'shape': (64,), }".ljust(117) + b"\n"
        array = struct.pack("<H", len(header)) + header + struct.pack("<64i", *range(64))
        (self.folder / "indices.npy").write_bytes(b"\x93NUMPY\x01\x00" + array)

    @needs_drawing
    def test_every_command_works_or_asks_for_a_gpu(self):
        self.add_the_files_that_it_names()
        commands = {tuple(words): page for page in PAGES for words in commands_of(page)}
        self.assertGreater(len(commands), 15)
        has_cases = bool(self.readpath("list", code=None).stdout)
        for words, page in commands.items():
            with self.subTest(page=page.name, command=shlex.join(words)):
                measures = words[0] in MEASURING and "--measured" not in words
                if ">" in words:
                    (self.folder / words[-1]).write_text(self.readpath(*words[:-2]).stdout)
                elif has_cases or not (measures or words[0] == "list"):
                    self.readpath(
                        *words, code=3 if measures else 0, env={"CUDA_VISIBLE_DEVICES": ""}
                    )

    @unittest.skipUnless(shutil.which("nvcc"), "needs nvcc")
    def test_the_first_example_compiles_and_scans_as_shown(self):
        start = (CHECKOUT / "docs/start.md").read_text("utf-8")
        shutil.copytree(CHECKOUT / "examples", self.folder / "examples")
        compile_line = re.search(r"(?m)^nvcc .*", start)[0]
        subprocess.run(shlex.split(compile_line, comments=True), cwd=self.folder, check=True)
        shown = re.search(r"(?m)^examples/gamma.cu:.*", start)[0]
        self.assertIn(shown, self.readpath("scan", "gamma").stdout)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\(([^:)# ]*)#?([^): ]*)\)", page.read_text("utf-8")):
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                        slugs = [
                            re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles
                        ]
                        self.assertIn(anchor, slugs)


if __name__ == "__main__":
    unittest.main()
