"""Takes a CuPy kernel through `readpath try`: python tone_curve.py"""

from __future__ import annotations

import sys

import readpath

SOURCE = r"""
__constant__ float curve[256];

extern "C" __global__ void tone(const unsigned char* pixels, float* out, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    out[i] = curve[pixels[i]];
  }
}
"""


def work() -> None:
    """The program under test, which knows nothing of readpath."""
    import cupy
    import numpy

    module = cupy.RawModule(code=SOURCE)
    curve = cupy.ndarray(256, cupy.float32, module.get_global("curve"))
    curve.set(numpy.linspace(0, 1, 256, dtype=numpy.float32) ** 2.2)
    pixels = cupy.asarray(numpy.random.default_rng(1).integers(0, 256, 1 << 23, numpy.uint8))
    out = cupy.asarray(numpy.zeros(pixels.size, numpy.float32))
    for _ in range(3):
        module.get_function("tone")((2048,), (256,), (pixels, out, numpy.int32(pixels.size)))
    cupy.cuda.Device().synchronize()


def main() -> int:
    tried = readpath.try_program([sys.executable, __file__, "work"], kernel="tone", table="curve")
    for note in tried["notes"]:
        print(note)
    for kernel in tried["kernels"]:
        for variant in kernel["variants"]:
            time = variant["time_ns"]
            outcome = f"{time['median'] / 1000:.1f} µs" if time else variant["reason"]
            print(f"{variant['moves'].get('curve', 'as written'):18} {outcome}")
        best = kernel["best"]
        if best is None:
            print(kernel["reason"])
        elif best["moves"]:
            print(f"Best: {best['moves']['curve']}, {best['speedup']:.1f} times as fast.")
            print(best["edit"])
        else:
            print(best["question"] or "Leave it as it is.")
    return 0 if any(kernel["best"] for kernel in tried["kernels"]) else 1


if __name__ == "__main__":
    if sys.argv[1:] == ["work"]:
        work()
    else:
        sys.exit(main())
