"""The `somsite` command. Each command imports what it needs, so that `--help` is instant."""

import atexit
import gc
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from generator.errors import SomsiteError, UsageError

if TYPE_CHECKING:
    from generator.runtime import Runtime
    from generator.runtime.progress import Reporter

_OBJECTS_BETWEEN_COLLECTIONS = 2_000_000
_MOST_WORKERS = 256


def _reporter() -> "Reporter":
    from generator.runtime.progress import Reporter

    return Reporter(sys.stderr)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (SomsiteError, OSError, MemoryError) as error:
            from generator.errors import explained

            _reporter().say(f"error: {explained(error)}")
            ctx.exit(getattr(error, "exit_status", 1))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="somsite")
def main() -> None:
    """Interactive document maps as static pages.

    Run it in a site: a folder with queries/. Exit status: 0 done, 1 a map could not be built, 2 a bad spec,
    step or argument.
    """
    # A build makes millions of small objects and almost no cycles.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python would search them all for cycles as it ends


def _runtime_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--cluster", metavar="ADDRESS", default="", help="Extract and tokenize on a Dask cluster."
        ),
        click.option(
            "--workers",
            metavar="N",
            type=click.IntRange(1, _MOST_WORKERS),
            help="Processes; by default one a core.",
        ),
        click.option("--remap", is_flag=True, help="Find regions and places afresh, not as they were."),
        click.option("--refresh", is_flag=True, help="Search and fetch again."),
        click.option("--offline", is_flag=True, help="Make no request; use what was fetched before."),
    ):
        command = option(command)
    return command


def _runtime(*, offline: bool, refresh: bool, remap: bool, workers: int | None, cluster: str) -> "Runtime":
    from generator.build.setup import open_site
    from generator.runtime.workers import Workers, one_a_core

    if offline and refresh:
        raise UsageError("--offline and --refresh exclude each other")
    pool = Workers(workers or one_a_core(), cluster, other_threads_wait=True)
    return open_site(Path.cwd(), _reporter(), pool, offline=offline, refresh=refresh, remap=remap)


@main.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@_runtime_options
@click.option("--open", "open_result", is_flag=True, help="Open the result in the browser.")
@click.option(
    "--into",
    metavar="FOLDER",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Also keep a copy of output/ in this folder of your site, such as public/map.",
)
def build(names: tuple[str, ...], open_result: bool, into: Path | None, **options: Any) -> None:
    """Build queries/NAME.toml into output/NAME.html; by default every spec."""
    from dataclasses import replace

    from generator.build import site
    from generator.build.setup import with_settings
    from generator.spec.names import GALLERY, choose, find_specs

    known = find_specs(Path.cwd())
    files = list(dict.fromkeys(choose(known, name) for name in names)) or known
    runtime = with_settings(_runtime(**options))
    outcome = site.build(files, replace(runtime, into=into))
    if not files:
        raise UsageError("queries/ holds no .toml file; write one with `somsite new`")
    if len(files) > 1:
        runtime.reporter.say(f"{len(outcome.built)} of {len(files)} maps built")
    if open_result and outcome.built:
        import webbrowser

        webbrowser.open(
            (runtime.root / "output" / (outcome.built[0] if len(files) == 1 else GALLERY)).as_uri()
        )
    sys.exit(outcome.exit_status)


@main.command()
@click.argument("name")
@click.option(
    "--step", "steps", multiple=True, metavar="STEP", help="Such as delete:ski. Repeat it for a chain."
)
@click.option("--format", "form", type=click.Choice(["json", "csv"], case_sensitive=False), default="json")
@_runtime_options
def export(name: str, steps: tuple[str, ...], form: str, **options: Any) -> None:
    """Print one view of a map."""
    from generator.build import computed
    from generator.build.map_page import skipped_lines
    from generator.build.setup import with_settings
    from generator.spec.load import load_spec
    from generator.spec.names import choose, find_specs, readable
    from generator.steps import parse_step

    chain = [parse_step(readable(step)) for step in steps]
    path = choose(find_specs(Path.cwd()), name).path
    spec = load_spec(path)
    runtime = with_settings(_runtime(**options))
    table, skipped, notes = computed.export(computed.inputs_of(path, spec, runtime), chain, form)
    for line in (*skipped_lines(skipped), *(f"  note: {note}" for note in notes)):
        runtime.reporter.say(line)
    click.echo(table, nl=False)


@main.command()
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65535), help="By default 8000, or else a free one."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the site in the browser.")
@_runtime_options
def watch(port: int | None, open_browser: bool, **options: Any) -> None:
    """Build, serve on 127.0.0.1, and rebuild on every change."""
    from generator.spec.names import find_specs
    from generator.watch import run

    find_specs(Path.cwd())  # refuses a folder that is no site
    run.watch(_runtime(**options), port, open_browser=open_browser)


@main.command()
@click.argument("name", required=False, default="")
@click.option("--query", "queries", multiple=True, help="Words to search for; repeat it to pool searches.")
@click.option(
    "--from", "origin", metavar="PATH_OR_URL", default="", help="The documents; by default Wikipedia."
)
@click.option("--sample", is_flag=True, help="Write sample.csv, the tutorial's documents, and map that.")
@click.option("--title", default="", help="By default NAME.")
@click.option("--language", metavar="CODE", default="", help="Such as en or ja; by default identified.")
@click.option(
    "--github-pages", is_flag=True, help="Add a workflow that publishes the site. NAME may be left out."
)
def new(
    name: str,
    queries: tuple[str, ...],
    origin: str,
    sample: bool,
    title: str,
    language: str,
    github_pages: bool,
) -> None:
    """Write queries/NAME.toml, and the rest of a site if it is missing."""
    from generator.scaffold import new_spec, new_workflow
    from generator.spec.names import readable

    if not name and (queries or origin or sample or not github_pages):
        raise click.UsageError("Missing argument 'NAME'.")
    done: list[str] = []
    if name:
        words = list(map(readable, queries))
        done += new_spec(Path.cwd(), name, words, origin, readable(title), language, sample=sample)
    if github_pages:
        done += new_workflow(Path.cwd())
    _reporter().say("\n".join([*done, "Next: `somsite watch --open`, or `somsite build`."]))


@main.command()
def schema() -> None:
    """Print the JSON Schema of a spec, for editors."""
    from generator.spec.schema import schema_text

    click.echo(schema_text(), nl=False)
