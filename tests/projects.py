"""A small site in a temporary folder, and ways to run somsite in it."""

import csv
import json
import os
import random
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from generator.cli import main

TOPICS = {
    "football": "goal striker referee penalty league stadium keeper tackle coach trophy midfield corner",
    "bread": "flour yeast oven dough crust bakery rye butter loaf starter wheat crumb",
    "telescope": "galaxy orbit comet lens nebula planet eclipse mirror quasar meteor lunar asteroid",
    "violin": "bow sonata concert rosin melody quartet tempo chord cello rehearsal composer octave",
}
SOURCE = '[source]\ntype = "table"\npath = "../articles.csv"\n'
SPEC = SOURCE + "[feedback]\nvariants = 0\n"


def articles(each=15):
    chance = random.Random(0)
    return [
        {
            "id": f"{topic}-{number}",
            "title": f"{topic} {number}",
            "url": f"https://example.org/{topic}/{number}",
            "text": " and the ".join(chance.sample([topic] * 4 + chance.sample(words.split(), 7) * 3, 25))
            + ".",
        }
        for topic, words in TOPICS.items()
        for number in range(each)
    ]


@dataclass
class Project:
    root: Path

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def write_articles(self, rows, name="articles.csv"):
        with (self.root / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)

    def run(self, *arguments, status=0):
        """In this process. A `status` of None accepts any."""
        with chdir(self.root):
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert "Traceback" not in result.stderr, result.stderr
        assert status in (None, result.exit_code), result.stderr
        return result

    def start(self, *arguments, before="", **environment):
        """In a process of its own, which first runs the code `before`."""
        command = [sys.executable, "-c", f"{before}\nfrom generator.cli import main\nmain()", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=self.root, env=os.environ | environment, **pipes)

    def spawn(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=300)
        assert "Traceback" not in stderr, stderr
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def export(self, *steps, name="news"):
        return json.loads(self.run("export", name, *(f"--step={step}" for step in steps)).stdout)

    def output(self):
        return {path.name: path.read_bytes() for path in (self.root / "output").glob("*") if path.is_file()}


@pytest.fixture
def project(tmp_path):
    """A site with one spec, `news`, that maps sixty articles on four topics."""
    made = Project(tmp_path / "my site")
    made.write("queries/news.toml", SPEC)
    made.write_articles(articles())
    return made
