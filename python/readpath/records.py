"""The types of what the functions return: the program's JSON, as plain dicts.

None stands for an unknown value. Later versions may add keys.
"""

from __future__ import annotations

from typing import Any, Literal, TypedDict


class Estimate(TypedDict):
    """A median, and the bounds of its 95% interval."""

    median: float
    low: float
    high: float


class Machine(TypedDict):
    gpu: str
    uuid: str
    driver: str
    toolkit: str
    date: str
    complete: bool


class _Totals(TypedDict, total=False):
    """Present when advice is ranked by total_ns."""

    blocks_per_sm: int
    waves: int
    reads_ns: float
    staging_ns: float
    upload_ns: float
    total_ns: float
    least_total_ns: float


class Candidate(_Totals):
    path: str
    cycles: float
    passes: float | None
    passes_source: Literal["measured", "predicted"] | None
    rank: int
    flags: list[str]
    why: str
    instructions: float
    loss: float
    passed_over: bool


class Exclusion(TypedDict):
    path: str
    reason: str


_From = TypedDict("_From", {"from": "str | None"})


class Advice(_From):
    source: Literal["measured", "predicted"]
    gpu: str
    winner: str
    ranked_by: Literal["cycles", "total_ns"]
    ranking: list[Candidate]
    excluded: list[Exclusion]
    launch: dict[str, Any]
    break_even: dict[str, Any] | None
    pairs: dict[str, Any] | None
    warnings: list[str]
    notes: list[str]
    snippet: str
    snippet_plain: str


class Passes(TypedDict):
    predicted: float | None
    measured: float | None


class _Details(TypedDict, total=False):
    details: dict[str, float]


class Case(_Details):
    name: str
    suite: str
    path: str
    pattern: str
    params: dict[str, int | float | str]
    group: str
    contender: str
    status: Literal["ok", "unsupported", "failed"]
    reason: str | None
    verified: bool
    waits_for_host: bool
    flags: list[str]
    rank: int | None
    cycles: Estimate | None
    time_ns: Estimate | None
    passes: Passes
    counters: dict[str, float] | None
    kernel: dict[str, float] | None


class Group(TypedDict):
    name: str
    figure: Literal["cycles", "time_ns"]
    winners: list[str]
    firm: bool


class Run(Machine):
    file: str
    recorded: bool
    notes: list[str]
    groups: list[Group]
    cases: list[Case]
    caches: list[dict[str, Any]]
    uniform_cache: dict[str, Any] | None
    break_even: list[dict[str, Any]]
    local_copies: list[dict[str, Any]]
    passes_error: list[dict[str, Any]]


class Change(TypedDict):
    name: str
    verdict: str
    figure: Literal["cycles", "time_ns"]
    old: Estimate | None
    new: Estimate | None
    change_percent: float | None
    reason: str | None
    newly_flagged: bool


class Comparison(TypedDict):
    old: Machine
    new: Machine
    passed: bool
    judged: int
    total: int
    counts: dict[str, int]
    threshold_percent: float
    agreement: dict[str, Any]
    notes: list[str]
    cases: list[Change]


class Load(TypedDict):
    index: Literal["fixed", "uniform", "per-lane"]
    width: int | None
    file: str | None
    line: int | None


class ScannedTable(TypedDict):
    name: str
    label: str
    space: Literal["constant", "global", "argument", "pointer", "local"]
    texture: bool
    bytes: int | None
    movable: bool
    reason: str | None
    group: str
    moves: list[dict[str, str | None]]
    loads: list[Load]


class ScannedKernel(TypedDict):
    name: str
    demangled: str
    input: str
    architecture: str | None
    outlook: Literal["no-ptx", "findings", "not-followed", "needs-try", "nothing-to-gain"]
    local_bytes: int
    resources: dict[str, Any] | None
    tables: list[ScannedTable] | None


class Finding(TypedDict):
    kind: str
    kernel: str
    tables: list[str]
    cause: str | None
    confirmed: bool
    minor: bool
    new: bool | None
    file: str | None
    line: int | None
    message: str
    cost: str
    cure: str
    predicted: dict[str, float | None] | None


class Scan(TypedDict):
    predicted_from: dict[str, str]
    inputs: list[dict[str, Any]]
    kernels: list[ScannedKernel]
    findings: list[Finding]


class LineReads(TypedDict):
    file: str | None
    line: int | None
    reads: int | None
    distinct_addresses: float | None
    passes: float | None


class TriedTable(TypedDict):
    name: str
    label: str
    source_name: str
    space: Literal["constant", "global", "argument", "pointer", "local"]
    bytes: int | None
    streamed: bool
    loads: list[LineReads]
    reason: str | None
    trace: dict[str, Any] | None


class TriedCopy(TypedDict):
    """What every thread copies to local memory."""

    name: str
    of: str
    cause: str
    bytes: int
    file: str | None
    line: int | None
    cure: str


class Variant(TypedDict):
    """The kernel as written is the variant without moves."""

    moves: dict[str, str]
    cure: list[Literal["reference", "grid_constant", "inlined", "folded"]]
    status: Literal["ok", "unchecked", "unsupported", "failed"]
    reason: str | None
    time_ns: Estimate | None
    speedup: float | None
    flags: list[str]


class Faster(TypedDict):
    """A variant that would gain more, but is not shown to be right."""

    moves: dict[str, str]
    speedup: float
    question: str
    assume: list[str]


class Best(TypedDict):
    """Only a `move` has moves and an edit. The speedup of an `ask` is that of `faster`, if any."""

    verdict: Literal["move", "ask", "leave"]
    moves: dict[str, str]
    speedup: float | None
    edit: str | None
    patched: bool
    proof: Literal["none", "compiled", "replayed"]
    depends_on: list[str]
    question: str | None
    assume: list[str]
    faster: Faster | None


class Replayed(TypedDict):
    """A launch, with the count and the time of those that it stands for."""

    launch: int
    grid: list[int]
    block: list[int]
    shared_bytes: int
    count: int | None
    time_ns: float | None
    cold: bool


class TriedKernel(TypedDict):
    name: str
    demangled: str
    time_share: float | None
    launches: int | None
    launch: int | None
    replayed: list[Replayed]
    tables: list[TriedTable]
    copies: list[TriedCopy]
    copy_ns: float | None
    variants: list[Variant]
    machine_code_ns: Estimate | None
    tolerance: float | None
    best: Best | None
    reason: str | None
    warnings: list[str]


class Tryout(TypedDict):
    gpu: str
    program_exit: int
    stopped: bool
    time_ns: float | None
    predicted_ns: float | None
    predicted_patch_ns: float | None
    changes: int
    unexamined_share: float
    patch: str
    kernels: list[TriedKernel]
    notes: list[str]


class CheckedCopy(TypedDict):
    """If `among` is above 1, it stands for so many copies of its size."""

    number: int
    bytes: int
    managed: bool
    among: int


class CheckFinding(TypedDict):
    kind: str
    copy: CheckedCopy | None
    kernel: str | None


class CheckedOutput(TypedDict):
    copies: int
    same: int
    varying: int
    beyond_stop: int
    unseen: dict[str, int]


class CheckedTime(TypedDict):
    before_ns: float
    after_ns: float
    added_copies_ns: float
    allowance_ns: float
    promised_ns: float | None
    scaled: bool


class CheckedKernel(TypedDict):
    name: str
    launches_before: int | None
    launches: int
    before_ns: float | None
    after_ns: float


class Check(TypedDict):
    verdict: Literal["recorded", "same", "fails", "differs", "slower", "unproven"]
    gpu: str | None
    program_exit: int
    stopped: bool
    runs: int
    failed_calls: int
    findings: list[CheckFinding]
    output: CheckedOutput
    time: CheckedTime | None
    kernels: list[CheckedKernel]
    notes: list[str]
