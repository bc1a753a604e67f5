"""The program's macros apply to the code that an edit adds, and to what CUDA expands that to."""

from __future__ import annotations

import re

from ..facts import Edit, Unsafe
from ..reading.files import WORD, File
from ..reading.names import Unit

# `#define shared` makes a __shared__ array a local one, and the compiler says nothing.
EXPANSIONS = {"__shared__": "shared", "__device__": "device", "__constant__": "constant"}
EXPANSIONS |= {"__align__": "aligned"}
IN_DECLARATIONS = "static const __align__ __location__ __annotate__ __attribute__"
IN_KERNELS = "auto constexpr bool char int long unsigned sizeof if return static_cast std is_same "
IN_KERNELS += "value threadIdx blockDim x y z __syncthreads"
IN_PIECES = "uint4 size_t"


def _words_of(edit: Edit) -> set[str]:
    code = " ".join(re.sub(r'\$\w+|//.*|"[^"]*"', "", str(part)) for part in edit.values())
    changes_reads = edit["table"] or edit["entry"] or edit["file_scope"]
    words = set(WORD.findall(f"{code} {IN_DECLARATIONS} {IN_KERNELS if changes_reads else ''}"))
    words |= set(IN_PIECES.split() if edit["fill_of_pieces"] else [])
    return words | {EXPANSIONS[word] for word in words & EXPANSIONS.keys()}


def _always_included(units: list[File]) -> list[File]:
    found = list(units)
    for file in found:
        found += [f for at, f in file.includes if not file.is_conditional(at) and f not in found]
    return found


def check_macros(unit: Unit, edit: Edit) -> None:
    """CUDA's own names are often defined under #if, for an editor or for another compiler."""
    words, project = _words_of(edit), unit.project
    units = list(dict.fromkeys(each for file in unit.named for each in file.units))
    files = [file for each in (*units, *unit.named) for file in each.closure]
    silent = words & set(EXPANSIONS.values())
    near, always = set(files), set(_always_included(units))
    for word in sorted(silent):  # the include path may bring in any file
        defines = re.compile(rf"define[ \t]+{word}\b")
        files += [file for file in project.containing(word) if defines.search(file.text)]
    for file in dict.fromkeys(files):
        for macro in file.macros:
            if macro.name not in (words if file in near else silent):
                continue
            is_sure = file in always and not file.is_conditional(macro.start)
            if is_sure or not macro.name.startswith(("__", "cuda", "threadIdx", "blockDim")):
                raise Unsafe(f"the macro {macro.name} of {file.name} would change the added code")
