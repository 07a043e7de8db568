"""Checks the required dependencies: none is GPL, their locked versions install everywhere without a compiler,
and they install beside the libraries that somsite's users often have."""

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
LOCK = PROJECT.with_name("requirements.lock")
PEERS = ("bertopic", "sentence-transformers", "transformers")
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


def resolve(*arguments: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Only metadata is read. Without `--no-python-downloads`, uv would first fetch each target's Python."""
    command = ["uv", "pip", "compile", "--quiet", "--no-python-downloads", "--no-annotate", *arguments]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    return subprocess.run(command, input=stdin, capture_output=True, text=True, env=environment)


def wheel_fault(python: str, platform: str) -> str:
    # uv takes no editable requirement as a constraint.
    pins = "\n".join(line for line in LOCK.read_text("utf-8").splitlines() if "==" in line)
    target = ["--python-version", python, "--python-platform", platform]
    result = resolve(PROJECT, "--only-binary", ":all:", "--constraints", "-", *target, stdin=pins)
    return f"Python {python} on {platform}:\n{result.stderr}" if result.returncode else ""


def wheel_faults() -> list[str]:
    classifiers = tomllib.loads(PROJECT.read_text("utf-8"))["project"]["classifiers"]
    pythons = re.findall(r"Python :: (3\.\d+)", "\n".join(classifiers))
    with ThreadPool(len(PLATFORMS)) as pool:
        return pool.starmap(wheel_fault, product(pythons, PLATFORMS))


def peer_fault(*bounds: str) -> str:
    """The peers are held at their newest versions, or uv would go back to some that nobody uses."""
    result = resolve("-", stdin="\n".join([*PEERS, *bounds]))
    if not result.returncode:
        newest = [line for line in result.stdout.splitlines() if line.partition("==")[0] in PEERS]
        result = resolve(PROJECT, "-", stdin="\n".join(newest))
    return f"Beside {', '.join(PEERS)}:\n{result.stderr}" if result.returncode else ""


def main() -> None:
    names = sorted(set(required("somsite", frozenset(), set())))
    licences = [f"{name} is GPL" for name in names if is_gpl(distribution(name).metadata)]
    faults = list(filter(None, [*licences, *wheel_faults(), peer_fault(), peer_fault("transformers<5")]))
    print("\n".join(faults) or f"{len(names)} packages: none is GPL, all have wheels, and none bars a peer")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
