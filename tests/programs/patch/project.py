"""A folder of CUDA source, which can be asked for patches, patched and compiled."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

SOURCES = Path(__file__).parent / "sources"
NVCC = [os.environ["NVCC"], *(["-ccbin", os.environ["CCBIN"]] if os.environ.get("CCBIN") else [])]


def change(kernel, table, path, **more):
    size = {"bytes": 256} if table.startswith("argument") else {}
    return {"kernel": kernel, "table": table, "path": path, **size, **more}


def compile_to_ptx(source, *options, architecture=75):
    words = [*NVCC, f"-arch=compute_{architecture}", "-ptx", "-o", "-", *options, source]
    done = subprocess.run(words, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def kernels_in(ptx):
    """The code of each, by its demangled name, less what differs between two compilations."""
    text = re.sub(r"(?m)^}(?=\s*// end inline asm)", "\t}", ptx.decode("latin-1"))
    text = re.sub(r"(?m)^\s*\.loc\s.*\n|\s*//.*", "", text)
    text = re.sub(r"(?<=\$L__BB)\d+|(?<=depot)\d+|_ZN\w*_INTERNAL_\w+", "", text)
    text = re.sub(r"\n\s*\n", "\n", text)
    entries = re.findall(r"(?ms)\.entry (\w+)\((.*?)^}", text)
    names = subprocess.check_output(["c++filt", "-p", *(name for name, _ in entries)], text=True)
    return dict(zip(names.splitlines(), (code for _, code in entries)))


class Project:
    def __init__(self, add_cleanup, main, options=("-lineinfo",), files=None, ptx=None):
        if not (find_spec("tree_sitter_cuda") and shutil.which("git") and shutil.which("patch")):
            raise unittest.SkipTest("needs tree-sitter-cuda, git and patch")
        self.folder = Path(tempfile.mkdtemp())
        add_cleanup(shutil.rmtree, self.folder)
        self.root, self.main, self.ptx = self.folder / "root", main, self.folder / "main.ptx"
        if files is None:
            shutil.copytree(SOURCES, self.root)
        for name, data in (files or {}).items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(data)
        self.ptx.write_bytes(ptx or compile_to_ptx(self.root / main, *options))
        self.kernels = kernels_in(self.ptx.read_bytes())

    def ask(self, question, root=None, **environment):
        words = [os.environ["PATCH_DRIVER"], root or self.root, self.ptx]
        answer = subprocess.check_output(
            words, input=json.dumps(question).encode(), env={**os.environ, **environment}
        )
        return json.loads(answer)

    def drafts(self, lists, **options):
        drafts = self.ask({"lists": lists}, **options)["drafts"]
        return [(bytes(draft["diff"]), draft["placements"]) for draft in drafts]

    def placements(self, changes, **options):
        """Of each change by itself."""
        return [placed for _, (placed,) in self.drafts([[each] for each in changes], **options)]

    def patched(self, diff):
        """A copy of the root with the diff applied. Both tools must make the same of it."""
        contents = []
        for tool in (["git", "apply", "--whitespace=nowarn"], ["patch", "-s", "-p1"]):
            copy = Path(tempfile.mkdtemp(dir=self.folder)) / "root"
            shutil.copytree(self.root, copy, symlinks=True)
            subprocess.run(tool, input=diff, cwd=copy, check=True)
            files = [path for path in copy.rglob("*") if path.is_file()]
            contents.append({path.relative_to(copy): path.read_bytes() for path in files})
        assert contents[0] == contents[1]
        return copy

    def build(self, changes, *options):
        """Makes the changes, all of which must be patched. Returns the source and its kernels."""
        ((diff, placements),) = self.drafts([changes])
        failed = [(c, p) for c, p in zip(changes, placements) if p["kind"] != "patched"]
        assert not failed, failed
        source = self.patched(diff) / self.main
        ptx = compile_to_ptx(source, "-Werror=all-warnings", *options)
        return source.read_bytes().decode("latin-1"), kernels_in(ptx)


class SourceTest(unittest.TestCase):
    """Its tests share one project, of the file `main` in sources/."""

    main = None

    @classmethod
    def setUpClass(cls):
        cls.project = Project(cls.addClassCleanup, cls.main)

    def assert_withheld(self, changes, cause):
        for each, placed in zip(changes, self.project.placements(changes)):
            self.assertEqual(placed["kind"], "withheld", each)
            self.assertIn(cause, placed["cause"], each)
