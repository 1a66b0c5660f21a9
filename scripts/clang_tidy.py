"""Runs clang-tidy on C++ and CUDA files: clang_tidy.py BUILD_FOLDER FILE...

clang does not take nvcc's flags, so each file is given the include folders and definitions of its
compile command and nothing else. Headers are checked through the files that include them. Most
of the time goes on parsing those, so a target's files of each language are checked as one, as
GPULAB_QUICK_COMPILE compiles them.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def cuda_flags(nvcc: str) -> list[str]:
    toolkit = Path(nvcc).resolve().parent.parent
    return [
        "-xcuda",
        f"--cuda-path={toolkit}",
        "--cuda-host-only",
        "-nocudalib",
        "-Wno-unknown-cuda-version",
        "-include",
        str(ROOT / "scripts" / "clang_tidy_cuda.h"),
        f"-isystem{toolkit}/include/cccl",
    ]


def flags_of(command: str) -> list[str]:
    words = shlex.split(command.replace("-isystem=", "-isystem").replace("-isystem ", "-isystem"))
    kept = [word for word in words if word.startswith(("-I", "-D", "-isystem", "-fopenmp"))]
    nvcc = next((word for word in words if word.endswith("nvcc")), None)
    return ["-std=c++20", *kept, *(cuda_flags(nvcc) if nvcc else [])]


def is_clean(files: list[Path], flags: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        joined = Path(folder) / "joined.cpp"
        joined.write_text("".join(f'#include "{file}" // NOLINT\n' for file in files))
        source = files[0] if len(files) == 1 else joined
        command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source)]
        result = subprocess.run([*command, "--", *flags], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def commands_in(build: Path) -> dict[Path, str]:
    """By source file, also for those that the build only compiles as one."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        joined = re.findall(r'#include "(.*)"', file.read_text()) if "Unity" in file.parts else []
        for name in joined or [file]:
            commands[Path(name).resolve()] = entry["command"]
    return commands


def main() -> int:
    commands = commands_in(Path(sys.argv[1]))
    flags = {file: flags_of(command) for file, command in commands.items()}
    files = [Path(name).resolve() for name in sys.argv[2:] if name.endswith((".cpp", ".cu"))]
    # These are written as students write, or not to compile at all.
    odd = [ROOT / "submissions" / "tests" / name for name in ("broken", "forms")]
    files = [file for file in files if not any(file.is_relative_to(folder) for folder in odd)]

    # The stand-in for the CUDA runtime is in no build that has CUDA.
    common = ROOT / "common"
    plain = ["-std=c++20", f"-I{common}/include", f"-I{common}/internal"]
    public = [f"-I{folder}" for folder in ROOT.glob("Project*/include")]
    flags.setdefault(common / "src" / "no_cuda.cpp", plain)

    # The fuzzer's entry is in none at all.
    flags[common / "fuzz" / "readers.cpp"] = plain

    # Nor is the Python module, which pip builds.
    if library := flags.get(ROOT / "Project1-LinReg" / "lib" / "columns.cpp"):
        for file in (ROOT / "python" / "src").glob("*.cpp"):
            flags[file] = [
                *library,
                *public,
                f"-isystem{sysconfig.get_path('purelib')}/nanobind/include",
                f"-isystem{sysconfig.get_config_var('INCLUDEPY')}",
            ]
            commands[file] = " -o python.dir/"

    # What is built for the emulator alone is checked as the CUDA that it is.
    if kernels := flags.get(ROOT / "submissions" / "example" / "gpu.cu"):
        for file in files:
            if file.suffix == ".cu" and not {"course", "starter"} & set(file.parts):
                flags.setdefault(file, [*kernels, *plain, *public, "-DGPULAB_HAS_CUDA"])

    # libbacktrace's header is among GCC's own.
    gcc = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()
    for file in (common / "emulator" / "runtime").glob("*.cpp"):
        flags.get(file, []).append(f"-idirafter{gcc}")

    checked = [file for file in files if file in flags]
    targets = {file: re.search(r" -o (\S+?\.dir)/", command) for file, command in commands.items()}
    groups: dict[str, list[Path]] = {}
    for file in checked:
        target = targets.get(file)
        groups.setdefault(target[1] + file.suffix if target else str(file), []).append(file)
    jobs = sorted(groups.values(), key=len, reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda job: is_clean(job, flags[job[0]]), jobs))
    print(
        f"clang-tidy: {len(checked)} files in {len(jobs)} runs, "
        f"{results.count(False)} with findings; {len(files) - len(checked)} not in this build"
    )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
