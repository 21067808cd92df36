"""Times what a user would pick instead, on the first NVIDIA GPU. Prints {benchmark name: [peer, milliseconds]}."""
import json
import re
import sys

import torch
from triton.testing import do_bench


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
    pattern = r"matmul (\w+) A·B(ᵀ?) (\S+)(?: in (\d+) batches)?( \+ bias, ReLU)?"
    kind, transposed, sizes, batches, fused = re.fullmatch(pattern, name).groups()
    m, n, k = [int(sizes[:-1])] * 3 if sizes.endswith("³") else map(int, sizes.split("×"))
    torch.backends.cuda.matmul.allow_tf32 = kind == "tf32"
    dtype, batch = getattr(torch, f"float{kind[-2:]}"), [int(batches)] if batches else []
    a, bias, out = (random(*shape, dtype=dtype) for shape in ([*batch, m, k], [n], [*batch, m, n]))
    b = random(*batch, n, k, dtype=dtype).mT if transposed else random(*batch, k, n, dtype=dtype)
    if fused:
        return "cuBLAS", lambda: torch._addmm_activation(bias, a, b, out=out)
    return "cuBLAS", lambda: torch.matmul(a, b, out=out)


def fft(name):
    real, bits, shape, batch = re.fullmatch(r"(r?)fft f(\d+) ([\d×]+)(?:, (\d+) times)?", name).groups()
    lengths = [int(length) for length in reversed(shape.split("×"))]
    values = random(int(batch or 1), *lengths, *([] if real else [2]), dtype=getattr(torch, f"float{bits}"))
    items, transform = (values, torch.fft.rfftn) if real else (torch.view_as_complex(values), torch.fft.fftn)
    return "cuFFT", lambda: transform(items, dim=list(range(1, len(lengths) + 1)))


FAMILIES = {"matmul": matmul, "fft": fft, "rfft": fft}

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
    family = FAMILIES.get(name.split()[0])
    if name in PEERS or family:
        peer, run = PEERS[name]() if name in PEERS else family(name)
        results[name] = [peer, do_bench(run, warmup=10, rep=60, return_mode="median")]
print(json.dumps(results))
