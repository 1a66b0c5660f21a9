"""Runs clang-tidy on C++ and CUDA files: clang_tidy.py BUILD_FOLDER FILE...

clang does not take nvcc's flags, so each file is given the include folders and definitions of its
compile command and nothing else. Headers are checked through the files that include them.
"""

import json
import os
import shlex
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def cuda_flags(nvcc: str) -> list[str]:
    toolkit = Path(nvcc).resolve().parent.parent
    return [
        "-xcuda",
        f"--cuda-path={toolkit}",
        "--cuda-host-only",
        "-nocudalib",
        "-Wno-unknown-cuda-version",
        f"-isystem{toolkit}/include/cccl",
    ]


def flags_of(command: str) -> list[str]:
    words = shlex.split(command.replace("-isystem=", "-isystem").replace("-isystem ", "-isystem"))
    kept = [word for word in words if word.startswith(("-I", "-D", "-isystem", "-fopenmp"))]
    nvcc = next((word for word in words if word.endswith("nvcc")), None)
    return ["-std=c++20", *kept, *(cuda_flags(nvcc) if nvcc else [])]


def is_clean(file: Path, flags: list[str]) -> bool:
    result = subprocess.run(
        ["clang-tidy-22", "--quiet", str(file), "--", *flags], capture_output=True, text=True
    )
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    database = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text())
    flags = {Path(entry["file"]).resolve(): flags_of(entry["command"]) for entry in database}
    files = [Path(name).resolve() for name in sys.argv[2:] if name.endswith((".cpp", ".cu"))]

    # The stand-in for the CUDA runtime is in no build that has CUDA.
    common = Path(__file__).resolve().parent.parent / "common"
    flags.setdefault(common / "src" / "no_cuda.cpp", ["-std=c++20", f"-I{common}/include"])

    # Nor is the Python module, which pip builds.
    linreg = common.parent / "Project1-LinReg"
    if library := flags.get(linreg / "lib" / "columns.cpp"):
        flags[linreg / "python" / "module.cpp"] = [
            *library,
            f"-I{linreg}/lib",
            f"-isystem{sysconfig.get_path('purelib')}/nanobind/include",
            f"-isystem{sysconfig.get_config_var('INCLUDEPY')}",
        ]

    checked = [file for file in files if file in flags]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda file: is_clean(file, flags[file]), checked))
    print(
        f"clang-tidy: {sum(results)} files clean, {results.count(False)} with findings, "
        f"{len(files) - len(checked)} not in this build"
    )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
