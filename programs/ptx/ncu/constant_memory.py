"""Nsight Compute rule: says when constant memory holds a kernel back."""

from typing import Callable, Optional

import NvRules  # type: ignore[import-not-found]

Reader = Callable[[str], Optional[float]]

# Events for each cycle that an SM is active. A pass takes an SM 2 cycles at best and a miss about
# 20, so these are a tenth and a fifth of its time.
REPLAYS_THAT_MATTER = 0.05
MISSES_THAT_MATTER = 0.01
# Every launch misses on its arguments and at the first touch of each constant. That is a small
# share of the requests, or the kernel is very short.
LEAST_SHARE_MISSED = 0.25
LEAST_CYCLES = 20_000

NEXT_STEP = "`readpath scan PROGRAM` names the table and the line; `readpath try` times the cure."


def get_identifier() -> str:
    return "ReadpathConstantMemory"


def get_name() -> str:
    return "Constant Memory"


def get_description() -> str:
    return "Replays and loop-counter misses in constant memory"


def get_section_identifier() -> str:
    return "ReadpathConstantMemory"


def find_faults(read: Reader) -> list[tuple[str, str]]:
    """The name and the message of each fault that matters."""
    cycles = read("sm__cycles_active.sum")
    if not cycles:
        return []
    faults = []
    replays = read("sm__idc_divergent_instruction_replays.sum") or 0
    divergent = read("sm__idc_divergent_instructions.sum")
    if divergent and replays / cycles >= REPLAYS_THAT_MATTER:
        message = (
            f"Lanes read constant memory at different addresses: {divergent:,.0f} reads took "
            f"{1 + replays / divergent:.1f} passes each, where __ldg or shared memory serves many "
            f"addresses in one. {NEXT_STEP}"
        )
        faults.append(("Constant Replays", message))
    if (read("sm__cycles_active.max") or 0) < LEAST_CYCLES:
        return faults
    for cache in ("smsp__imc", "sm__dcc"):
        requests = read(f"{cache}_requests.sum") or 0
        misses = read(f"{cache}_requests_lookup_miss.sum") or 0
        if misses >= max(MISSES_THAT_MATTER * cycles, LEAST_SHARE_MISSED * requests):
            message = (
                "The small cache that serves constants and arguments at a loop counter missed once "
                f"in every {cycles / misses:.0f} cycles of an SM. A table that outgrows it is read "
                "faster from shared memory, or with an index that is not provably uniform. "
                f"{NEXT_STEP}"
            )
            faults.append(("Loop-Counter Misses", message))
    return faults


def apply(handle: object) -> None:
    context = NvRules.get_context(handle)
    action = context.range_by_idx(0).action_by_idx(0)

    def read(name: str) -> Optional[float]:
        metric = action.metric_by_name(name)
        return None if metric is None else float(metric.as_double())

    for name, message in find_faults(read):
        context.frontend().message(NvRules.IFrontend.MsgType_MSG_OPTIMIZATION, message, name)
