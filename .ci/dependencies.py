"""Checks that the required dependencies are not GPL, and that they install everywhere without a compiler."""

import os
import re
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from importlib.metadata import PackageMetadata, distribution
from itertools import product
from multiprocessing.pool import ThreadPool
from pathlib import Path

from packaging.requirements import Requirement

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
)
OLDEST_MACOS = "14.0"
COPYLEFT = re.compile(r"(?<!L)GPL|GNU (Affero )?General Public")


def is_gpl(metadata: PackageMetadata) -> bool:
    """Unless another licence may be chosen instead."""
    if expression := metadata.get("License-Expression"):
        return all(COPYLEFT.search(choice) for choice in expression.split(" OR "))
    classifiers = [line for line in metadata.get_all("Classifier", []) if line.startswith("License ::")]
    # A whole licence text also quotes those of bundled code, so only its first line names it.
    choices = classifiers or metadata.get("License", "").strip().splitlines()[:1]
    return bool(choices) and all(COPYLEFT.search(choice) for choice in choices)


def required(name: str, extras: frozenset[str], seen: set[tuple[str, frozenset[str]]]) -> Iterator[str]:
    """The installed package and all that it needs here."""
    if (name, extras) not in seen:
        seen.add((name, extras))
        yield name
        for need in map(Requirement, distribution(name).requires or ()):
            if not need.marker or any(need.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
                yield from required(need.name, frozenset(need.extras), seen)


def wheel_fault(python: str, platform: str) -> str:
    target = ["--python-version", python, "--python-platform", platform]
    result = subprocess.run(
        ["uv", "pip", "compile", "--quiet", "--only-binary", ":all:", *target, PROJECT],
        capture_output=True,
        text=True,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
    )
    return f"Python {python} on {platform}:\n{result.stderr}" if result.returncode else ""


def wheel_faults() -> list[str]:
    classifiers = tomllib.loads(PROJECT.read_text("utf-8"))["project"]["classifiers"]
    pythons = re.findall(r"Python :: (3\.\d+)", "\n".join(classifiers))
    with ThreadPool(len(PLATFORMS)) as pool:
        return list(filter(None, pool.starmap(wheel_fault, product(pythons, PLATFORMS))))


def main() -> None:
    names = sorted(set(required("somsite", frozenset(), set())))
    faults = [f"{name} is GPL" for name in names if is_gpl(distribution(name).metadata)] + list(
        wheel_faults()
    )
    print("\n".join(faults) or f"{len(names)} packages: none is GPL, and all have wheels")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
