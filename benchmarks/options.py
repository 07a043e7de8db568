"""The option that every benchmark takes."""

import argparse
from pathlib import Path


def shared_option(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--shared", type=Path, default=Path("../shared"), help="the folder that holds corpora/"
    )
    return parser
