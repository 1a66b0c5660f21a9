"""What the tables call each headline, peer and operation."""

# Each headline's work, in words.
WORK = {
    "resident": "Line fit, 10^8 float64 points",
    "host": "Line fit on the GPU, from pageable host memory",
    "scan": "Scan, 2^28 int32",
    "scan-small": "Scan, 2^20 int32",
    "compact": "Compaction, 2^28 int32",
    "sort": "Sort, 2^28 keys of 32 bits",
    "sort-narrow": "Sort, 2^28 keys of 15 bits",
    "scan-64": "Scan, 2^28 int64",
    "sort-small": "Sort, 2^16 keys",
    "sort-unknown-range": "Sort, 2^28 keys below 64, not told so",
    "sort-pairs": "Sort, 2^28 pairs of 32 bits each",
    "sort-pairs-few": "Sort, 2^20 pairs with keys below 64, not told so",
    "partition-paths": "Stable partition, 2^22 paths of 44 bytes",
    "train-1000": "1000 robust regressions of 10,000 steps",
    "auto-1000": "1000 robust fits by the default method, from host arrays",
    "sum": "Sum, 2^28 int32",
    "add": "Addition, 2^28 float32",
    "components-uniform": "Components, 2^27 random edges",
    "components-rmat": "Components, 2^27 R-MAT edges",
    "components-grid": "Components, 4096 x 4096 grid",
    "components-road": "Components, that grid with 60% of its edges",
    "components-islands": "Components, 2^20 islands of 16 vertices",
    "components-edges": "Components from a list, 2^27 random edges",
    "components-edges-rmat": "Components from a list, 2^27 R-MAT edges",
    "components-edges-grid": "Components from a list, the grid",
    "components-edges-road": "Components from a list, 60% of the grid",
    "components-edges-islands": "Components from a list, the islands",
    "dice": "2^30 trials of three dice",
    "matmul-own": "Our own matrix product, 8192^3 float32",
    "matmul-own-f64": "Our own matrix product, 8192^3 float64",
    "fft-own": "Our own FFT, 2^22 complex128 in lines of 1024",
    "fft-own-3d": "Our own FFT, 128^3 complex128",
    "qr-tall": "QR, 2^20 x 64 float64",
    "qr-tall-512": "QR, 2^16 x 512 float64",
    "qr-batched": "QR, 10^4 of 32 x 32 float64",
    "qr-tiny": "QR, 10^6 of 4 x 4 float32",
    "qr-batched-tall": "QR, 1000 of 1024 x 16 float64",
    "svd-square": "SVD, 4096 x 4096 float64",
    "svd-tall": "SVD, 2^20 x 64 float64",
    "svd-batched": "SVD, 1000 of 64 x 64 float64",
    "svd-batched-128": "SVD, 256 of 128 x 128 float64",
    "svd-batched-256": "SVD, 64 of 256 x 256 float64",
    "svd-batched-tall": "SVD, 1000 of 1024 x 16 float64",
    "svd-tiny": "SVD, 10^6 of 3 x 3 float32",
    "cp-sweep": "CP sweep, 512^3 float64 at rank 16",
    "cp-rank-256": "CP sweep, 512^3 float64 at rank 256",
    "cp-float": "CP sweep, 512^3 float32 at rank 16",
    "cp-missing": "CP sweep, 512^3 float64 at rank 16, 30% missing",
    "tucker": "Tucker, 512^3 float64 to 32^3",
    "tucker-noise": "Tucker, 512^3 float64 of pure noise to 32^3",
}


# How a peer that does less falls short, by the headline's first word.
SHORTFALLS = {
    "resident": "only sums the bytes",
    "host": "only copies the points",
    "sum": "sums into 32 bits",
    "add": "only moves the bytes",
    "qr": "forms no Q",
    "tucker": "measures no error",
}


SPELLINGS = {"cub": "CUB", "thrust": "Thrust", "cublas": "cuBLAS", "cufft": "cuFFT"}


# These take one matrix, so on a batch they are a loop.
UNBATCHED = {"geqrf and orgqr", "gesvdj", "gesvdp"}


OPERATIONS = {"sort": "Sort", "qr": "QR", "svd": "SVD", "cp": "CP sweep", "tucker": "Tucker"}
