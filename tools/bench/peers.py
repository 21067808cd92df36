"""Times what a user would pick instead, on the first NVIDIA GPU. Prints {benchmark name: [peer, milliseconds]}."""
import json
import re
import sys

import torch
from triton.testing import do_bench

torch.backends.cuda.matmul.allow_tf32 = False


def random(*shape, dtype=torch.float32):
    return torch.rand(*shape, device="cuda", dtype=dtype) * 2 - 1


def copy():
    source, out = random(2**28), random(2**28)
    return "PyTorch", lambda: out.copy_(source)


def mul(length):
    a, b, out = random(length), random(length), random(length)
    return "PyTorch", lambda: torch.mul(a, b, out=out)


def crop(shape, size):
    (x, y, z), volume, out = size, random(*reversed(shape)), random(*reversed(size))
    box = volume[2 : 2 + z, 5 : 5 + y, 3 : 3 + x]
    return "PyTorch", lambda: out.copy_(box)


def on_matrix(rows, columns, out_shape, work):
    matrix, out = random(rows, columns), random(*out_shape)
    return "PyTorch", lambda: work(matrix, out)


def matmul(name):
    bits, transposed, sizes = re.fullmatch(r"matmul f(\d+) A·B(ᵀ?) (.*)", name).groups()
    m, n, k = [int(sizes[:-1])] * 3 if sizes.endswith("³") else map(int, sizes.split("×"))
    dtype = getattr(torch, f"float{bits}")
    a, out = random(m, k, dtype=dtype), random(m, n, dtype=dtype)
    b = random(n, k, dtype=dtype).T if transposed else random(k, n, dtype=dtype)
    return "cuBLAS", lambda: torch.mm(a, b, out=out)


PEERS = {
    "copy 1 GiB": copy,
    "mul 2^28": lambda: mul(2**28),
    "mul 30,000,001": lambda: mul(30_000_001),
    "sigmoid 2^28": lambda: on_matrix(1, 2**28, (1, 2**28), lambda x, out: torch.sigmoid(x, out=out)),
    "transpose 16384×16384": lambda: on_matrix(16384, 16384, (16384, 16384), lambda x, out: out.copy_(x.T)),
    "transpose 10001×9999": lambda: on_matrix(10001, 9999, (9999, 10001), lambda x, out: out.copy_(x.T)),
    "reduceRows 16384×16384": lambda: on_matrix(16384, 16384, (16384,), lambda x, out: torch.sum(x, 1, out=out)),
    "reduceColumns 16384×16384": lambda: on_matrix(16384, 16384, (16384,), lambda x, out: torch.sum(x, 0, out=out)),
    "crop 1000×1000×250": lambda: crop((1024, 1024, 256), (1000, 1000, 250)),
    "crop 37×1001×999": lambda: crop((45, 1010, 1003), (37, 1001, 999)),
}

results = {}
for name in sys.argv[1:]:
    if name in PEERS or name.startswith("matmul"):
        peer, run = PEERS[name]() if name in PEERS else matmul(name)
        results[name] = [peer, do_bench(run, warmup=10, rep=60, return_mode="median")]
print(json.dumps(results))
