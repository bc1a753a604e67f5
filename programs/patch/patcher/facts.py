"""What the PTX says, as facts.cpp sends it, and the two ways in which a change can fail."""

from __future__ import annotations

from typing import TypedDict


class Hidden(Exception):
    """The place cannot be edited here, though a person could do it."""


class Unsafe(Exception):
    """The edit would be wrong, or would change other kernels."""


class Place(TypedDict):
    file: str  # empty if unknown
    line: int  # the PTX's columns count expanded macros, so they are of no use


class Load(TypedDict):
    frames: list[Place]  # from the kernel's call down to the read; empty if unknown
    width: int
    assembly: bool  # written as PTX, as __ldg is, and so tied to one kind of memory
    inlined: bool


class Holder(TypedDict):
    """What holds a pointer that the kernel loads. A pointer is the use's `argument`."""

    space: str
    symbol: str
    offset: int


class Use(TypedDict):
    files: list[str]
    language: str  # "CUDA", "Numba", "Triton", "torch.compile" or "JAX"
    mangled: str
    parameters: int  # in the PTX
    mention: str  # of an array that Numba captures: see mangling.hpp
    kernel: str  # "ns::blur<float, 3>"
    kernel_place: Place
    instantiations: int  # of the kernel's template in this module
    shares_lines: bool  # other kernels of the module run the lines of its loads
    has_shared: bool  # the kernel has static shared memory of its own
    space: str
    symbol: str  # "ns::table<float>", "helper(int)::table"
    symbol_instantiations: int
    assembly_anywhere: bool  # some kernel loads the symbol so
    written_elsewhere: bool  # some kernel writes it, or lets its address go
    widest_anywhere: int
    bytes: int
    align: int
    compared: bool
    aligned: bool  # no load is known to start off a multiple of its width
    argument: int
    offset: int
    holder: Holder | None
    place: Place  # of a local table
    loads: list[Load]


class Edit(TypedDict):
    """See rewrites/edit.hpp."""

    home: str  # "__device__", "__constant__" or empty
    file_scope: str
    before_launch: str
    storage: str
    fill: str
    fill_of_pieces: str  # the wide or the bulk one; empty if `fill` does it all
    table: str
    index: str
    narrow_index: str
    entry: str
    function: str


class Change(TypedDict):
    use: Use
    path: str
    edit: Edit
    keeps_both: bool
    bytes: int
    entries: str
    flat_blocks: bool
    count_varies: bool
    bulk: bool
    bundle: int  # changes with the same number are made together or not at all


class Copy(TypedDict):
    """What every thread copies to local memory."""

    cause: str  # see remarks.hpp
    use: Use  # the argument or the symbol that it is made of, with no loads
    readers: list[Place]  # of functions that were not inlined


class Cure(TypedDict):
    use: Use
    cure: list[str]  # see cure.hpp
    copies: list[Copy]
    bundle: int
