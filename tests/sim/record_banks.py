"""Records the bank conflicts of random accesses by one warp on a real GPU, for test_banks.py to compare with.

python tests/sim/record_banks.py tests/sim/recorded_banks.json      needs ncu
"""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

PATTERNS, BYTES = 240, 8192
# By name: bytes a lane, and the instruction. Volatile, so that ptxas leaves each access as it is.
ACCESSES = {
    "load4": (4, "ld.volatile.shared.u32 a, [%1];"),
    "load8": (8, "ld.volatile.shared.v2.u32 {a, b}, [%1];"),
    "load16": (16, "ld.volatile.shared.v4.u32 {a, b, c, d}, [%1];"),
    "store4": (4, "st.volatile.shared.u32 [%1], a;"),
    "store8": (8, "st.volatile.shared.v2.u32 [%1], {a, b};"),
    "store16": (16, "st.volatile.shared.v4.u32 [%1], {a, b, c, d};"),
    "atomic4": (4, "atom.shared.add.u32 a, [%1], %2;"),
}
KERNEL = """
__global__ void NAME(const int* offsets, int* out) {
    __shared__ __align__(128) char memory[BYTES];
    unsigned base = __cvta_generic_to_shared(memory), sum = 0;
    #pragma unroll
    for (int i = 0; i < PATTERNS; i++) {
        int at = offsets[i * 32 + threadIdx.x];
        if (at >= 0)
            asm volatile("{ .reg .u32 a, b, c, d; mov.u32 a, %2; mov.u32 b, %2; mov.u32 c, %2; mov.u32 d, %2;"
                         "ACCESS add.u32 a, a, b; add.u32 c, c, d; add.u32 a, a, c; add.u32 %0, %0, a; }"
                         : "+r"(sum) : "r"(base + at), "r"(at) : "memory");
        __syncwarp();
    }
    out[threadIdx.x] = sum;
}
"""


def patterns(width):
    """A byte offset for each lane, or -1 for one that sits out. Lanes share places in many regular ways."""
    random, lane, places = np.random.RandomState(width), np.arange(32), BYTES // width
    sharings = [*(lane // n for n in (1, 2, 4, 8, 16)), *(lane % n for n in (2, 4, 8, 16))]
    sharings += [lane & 1 | lane >> 2 << 1, lane & ~4, lane * 0]
    for number in range(PATTERNS):
        span, stride = random.choice([2, 4, 8, 16, 32, 64, places]), random.choice([1, 1, 2, 4, 8, 16, 32])
        picks = random.randint(0, span, 32) if random.rand() < 0.6 else lane
        offsets, variant = (picks * stride % places)[sharings[number % 12]] * width, random.randint(6)
        if variant == 0:
            offsets = np.where(random.rand(32) < random.rand(), offsets, -1)
        elif variant == 1:
            offsets = np.where(lane < random.randint(1, 32), offsets, -1)
        elif variant == 2 and number % 5 == 0:
            offsets[random.randint(32)] = random.randint(places) * width
        if (offsets < 0).all():
            offsets[0] = 0
        yield offsets


def launch_all():
    import torch

    from tutor.compilers.cuda.gpu import load_kernels

    source = f"#define PATTERNS {PATTERNS}\n#define BYTES {BYTES}\n"
    source += "".join(
        KERNEL.replace("NAME", name).replace("ACCESS", text) for name, (_, text) in ACCESSES.items()
    )
    kernels = load_kernels(source, list(ACCESSES))
    for name, (width, _) in ACCESSES.items():
        offsets = torch.from_numpy(np.array(list(patterns(width)), np.int32)).cuda()
        kernels[name].launch(1, 32, offsets, torch.empty(32, dtype=torch.int32, device="cuda"))
        torch.cuda.synchronize()


def record(path):
    import torch

    command = ["ncu", "--clock-control", "none", "--section", "SourceCounters", "--page", "source", "--csv"]
    lines = subprocess.check_output([*command, sys.executable, __file__], text=True).splitlines()
    conflicts = {}
    for row in csv.reader(line for line in lines if line.startswith('"')):
        if row[0] == "Kernel Name":
            found = conflicts[row[1].partition("(")[0]] = []
        elif row[0] == "Address":
            header = row
        elif (fields := dict(zip(header, row, strict=True)))["Address Space"] == "Shared":
            found.append(int(fields["L1 Wavefronts Shared"]) - int(fields["L1 Wavefronts Shared Ideal"]))
    about = f"{torch.cuda.get_device_name()}, CUDA {torch.version.cuda}"
    Path(path).write_text(json.dumps({"_about": about, **conflicts}) + "\n")


if __name__ == "__main__":
    record(sys.argv[1]) if len(sys.argv) > 1 else launch_all()
