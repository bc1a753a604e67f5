"""How the scripts get what is missing, with CMake and the package managers as stand-ins."""

import shutil
import unittest

from fakes import ROOT, WithFakes

# Fails as the real one does, until some package manager has made the file `got`.
CMAKE = """
[[ $1 == --version ]] && echo cmake version 4.1.0 && exit
rm -f build/missing-libraries
[[ -e got ]] && exit
echo 'fmt>=9 libfmt-dev fmt-devel fmt=9' >build/missing-libraries
echo 'CMake Error at CMakeLists.txt'; exit 1
"""

# It has pip once there is a file `pip`, and lists what it installs in the file `installed`.
PYTHON_IN_VENV = """
case $1 in
  -c) [[ $2 == *jinja2* ]] && grep -qs jinja2 installed ;;
  -m) [[ -e pip ]] && { [[ $3 != install ]] || echo "$*" >>installed; } ;;
  *) [[ -f ${1%/pip} ]] && touch pip ;;
esac
"""


class Obtain(WithFakes):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "scripts", self.folder / "scripts")
        self.fake("bin/cmake", CMAKE)
        self.fake("bin/python3", "[[ $1 == -c ]]")
        self.fake("bin/id", "echo 0")
        self.fake("bin/dpkg-deb", '[[ -f $2 ]] && touch "$3/../got"')
        self.fake("bin/apt-get", f'[[ $* == *" install "* ]] && touch "{self.folder}/got"')

    def build(self, **variables):
        variables.setdefault("READPATH_CUOBJDUMP", "cuobjdump")
        return self.finish(self.start("scripts/run", "--build-only", **variables))

    def test_packages_are_unpacked_in_the_checkout(self):
        self.fake("bin/apt-get", '[[ $* == *" download libfmt-dev" ]] && touch fmt.deb')
        code, output = self.build()
        self.assertEqual(code, 0, output)
        self.assertNotRegex(output, "installing|CMake Error")

    def test_stale_package_lists_are_renewed_in_the_checkout(self):
        self.fake("bin/apt-get", "[[ $* == *Lists=*/.deps/*download* ]] && touch fmt.deb")
        self.assertEqual(self.build()[0], 0)

    def test_conda_comes_next(self):
        self.fake("bin/micromamba", "[[ $* == *'/.deps/conda '*fmt=9 ]] && touch got")
        code, output = self.build()
        self.assertEqual(code, 0, output)
        self.assertNotIn("sources", output)

    def test_the_sources_come_last(self):
        archive = "mkdir fmt-9; touch fmt-9/CMakeLists.txt; tar -czf fmt_9.orig.tar.gz fmt-9"
        self.fake("bin/apt-get", f'[[ $* == *" source "*libfmt-dev ]] || exit 1; {archive}')
        self.fake("bin/cmake", CMAKE.replace("-e got", "-e .deps/src/libfmt-dev/CMakeLists.txt"))
        code, output = self.build()
        self.assertEqual(code, 0, output)
        self.assertRegex(output, "unpacking libfmt-dev.*conda-forge.*the sources of libfmt-dev")

    def test_not_even_root_installs_a_library_on_the_system(self):
        code, output = self.build()
        self.assertEqual(code, 3)
        self.assertRegex(output, "could not get fmt>=9 .* sudo apt-get install libfmt-dev$")
        self.assertNotIn("CMake", output)
        self.assertFalse((self.folder / "got").exists())

    def test_nor_python_packages_and_going_without_them_is_no_failure(self):
        self.fake("bin/cmake", "echo cmake version 4.1.0")
        self.fake("bin/python3", "exit 1")
        code, output = self.build()
        self.assertEqual(code, 0, output)
        self.assertIn("sudo apt-get install python3-matplotlib python3-jinja2", output)
        self.assertIn("pip install tree-sitter tree-sitter-cuda", output)
        self.assertFalse((self.folder / "got").exists())
        self.assertFalse((self.folder / ".venv").exists())

    def with_python(self, imports, has_pip=True):
        """What is installed into .venv, where the machine's python3 has only `imports`."""
        self.fake("bin/cmake", "echo cmake version 4.1.0")
        self.fake("in_venv", PYTHON_IN_VENV)
        make_venv = "mkdir -p .venv/bin; cp in_venv .venv/bin/python; cp in_venv .venv/bin/python3"
        self.fake(
            "bin/python3", f"[[ $1 == -c ]] && {{ [[ $2 == *{imports}* ]]; exit; }}; {make_venv}"
        )
        if has_pip:
            (self.folder / "pip").touch()
        code, output = self.build()
        self.assertEqual(code, 0, output)
        return (self.folder / "installed").read_text()

    def test_a_venv_that_is_made_for_tree_sitter_can_draw_too(self):
        self.assertRegex(self.with_python("jinja2"), "tree-sitter-cuda.*\n.*matplotlib jinja2\n$")

    def test_a_python_without_pip_gets_debians(self):
        self.fake("bin/apt-get", '[[ $* == *" download python3-pip-whl" ]] && touch pip.deb')
        self.fake("bin/dpkg-deb", 'install -D /dev/null "$3/usr/share/python-wheels/pip-23.whl"')
        installed = self.with_python("nothing", has_pip=False)
        self.assertRegex(installed, "matplotlib jinja2\n.*tree-sitter-cuda.*\n$")

    def test_another_failure_of_cmake_is_shown(self):
        self.fake("bin/cmake", "echo cmake version 4.1.0; [[ $1 == --version ]] || ! echo broken")
        code, output = self.build()
        self.assertEqual(code, 3)
        self.assertRegex(output, "broken.*CMake failed")
        self.assertNotIn("unpacking", output)

    def get_cuobjdump(self):
        # Hides the machine's own, wherever it is on PATH.
        script = (
            "set -eu; source scripts/common.sh; "
            'has() { [[ $1 != cuobjdump ]] && command -v "$1"; }; get_cuobjdump'
        )
        nowhere = dict.fromkeys(["CUDACXX", "CUDA_HOME", "CUDAToolkit_ROOT"], "/nowhere")
        return self.finish(self.start("bash", "-c", script, **nowhere))

    def test_cuobjdump_is_linked_where_the_program_looks(self):
        self.fake(
            "bin/python3", "install -D /dev/null .deps/pip/nvidia/cu13/bin/cuobjdump --mode=755"
        )
        self.assertEqual(self.get_cuobjdump()[0], 0)
        self.assertTrue((self.folder / ".deps/bin/cuobjdump").is_file())

    def test_going_without_cuobjdump_is_no_failure(self):
        code, output = self.get_cuobjdump()
        self.assertEqual(code, 0)
        self.assertIn("could not get cuobjdump", output)


if __name__ == "__main__":
    unittest.main()
