"""The machines that wheels are built for."""

import platform
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    name: str
    wheel_tag: str  # of the engine's wheel; it also names the toolchain, platforms/toolchains/TAG.cmake
    pip_platforms: tuple[str, ...]  # each `pip download --platform` whose wheels run there, best first
    conda_platform: str | None = None  # where Python's headers come from; without it, from Debian
    debian_architecture: str | None = None

    @property
    def system(self) -> str:
        return self.name.partition("-")[0]


def _manylinux(machine: str, newest_glibc: int) -> tuple[str, ...]:
    return (*(f"manylinux_2_{minor}_{machine}" for minor in range(newest_glibc, 16, -1)), f"manylinux2014_{machine}")


TARGETS = {
    target.name: target
    for target in (
        Target("linux-x86_64", "manylinux_2_17_x86_64", _manylinux("x86_64", 28), "linux-64"),
        Target("linux-aarch64", "manylinux_2_17_aarch64", _manylinux("aarch64", 28), "linux-aarch64"),
        Target("linux-armv7l", "manylinux_2_17_armv7l", (*_manylinux("armv7l", 31), "linux_armv7l"), None, "armhf"),
        Target("windows-amd64", "win_amd64", ("win_amd64",), "win-64"),
        Target("macos-arm64", "macosx_11_0_arm64", ("macosx_11_0_arm64",), "osx-arm64"),
    )
}
PORTMASTER = "portmaster"
WEB = Target("web", "pyodide_2024_0_wasm32", ("pyodide_2024_0_wasm32",), "linux-64")
APP_TARGETS = {name: target for name, target in TARGETS.items() if target.conda_platform}


def host_target() -> Target | None:
    """The target whose wheels run on this machine, if there is one."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    return TARGETS.get(f"{system}-{platform.machine().lower()}")
