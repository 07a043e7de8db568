import io
import os
import random
import re
import shutil
from contextlib import suppress
from types import SimpleNamespace

import pytest

from generator.build.setup import open_site
from generator.errors import UsageError
from generator.page.published import PublishedDocuments
from generator.runtime.progress import Reporter
from generator.steps import parse_step
from generator.watch.edits import Planner, RefusalError, Request, placement
from generator.watch.session import Session
from generator.watch.state import Broadcast
from tests.projects import SOURCE, SPEC
from tests.topics import spec_of, topic_documents


class Desk:
    """A watch without its server and its loop, and what its page shows."""

    def __init__(self, project, spec=SPEC, **options):
        self.project, self.path = project, project.write("queries/news.toml", spec)
        self.session = Session(open_site(project.root, Reporter(io.StringIO()), **options), Broadcast())
        self.build()

    def build(self):
        self.session.update(*self.session.survey())
        assert not self.session.broadcast.current.errors

    @property
    def page(self):
        return self.session.broadcast.current.pages["news.html"]

    def view(self, *steps):
        return self.page.inputs.atlas.view([parse_step(step) for step in steps])

    @property
    def placed(self):
        return placement(self.view())

    def ask(self, action, *regions, ids=(), **more):
        numbers = {one.id: i for i, one in enumerate(PublishedDocuments(self.view()).documents)}
        more |= {"regions": regions, "documents": [numbers[id_] for id_ in ids]}
        return self.session.edit("news.html", Request(version=self.page.version, action=action, **more))

    def save_and_compare(self):
        """The block `views-0` holds the first view: its documents, cells, regions, names and colours."""
        shown, placed = first_view_in(self.page.html), self.placed
        version, is_draft = self.page.version, self.page.is_draft
        self.ask("save")
        self.build()
        assert self.page.version == version or not is_draft  # or the browser would reload
        assert first_view_in(self.project.output()["news.html"].decode()) == shown
        assert exported(self.project) == placed


def first_view_in(html):
    return re.search(r'id="data-views-0">(.*?)<', html)[1]


def exported(project):
    return {document["id"]: document["region"] for document in project.export()["documents"]}


def write_topics(project):
    project.write_articles(
        [{"id": one.id, "title": one.title, "text": one.text} for one in topic_documents(16)]
    )


def random_steps(desk, chance, number):
    steps = []
    for _ in range(chance.randint(1, 3)):
        view = desk.view(*steps)
        a, b = chance.sample([region.keyword for region in view.regions] * 2, 2)
        kinds = [
            f"focus:{a}",
            f"enlarge:{a}",
            f"delete:{a}",
            f"merge:{a},{b}",
            f"merge:n{number}{len(steps)}={a}",
        ]
        with suppress(UsageError):
            desk.view(*steps, step := chance.choice(kinds))
            steps.append(step)
    return steps or [f"enlarge:{desk.view().regions[0].keyword}"]


def random_edit(desk, chance, number):
    before, name = desk.placed, f"Name {number}"
    regions, ids = sorted(set(before.values())), chance.sample(sorted(before), min(3, len(before)))
    a, b = chance.sample(regions * 2, 2)
    parts = [part.keyword for region in desk.view().regions for part in region.subregions] or [a]
    match chance.choice(["rename", "merge", "hide", "move", "move", "topic", "keep", "part", "undo", "redo"]):
        case "rename" | "merge" as action:
            joined = {a, b} if action == "merge" else {a}
            desk.ask(action, *sorted(joined), name=name)
            assert {desk.placed[id_] for id_ in before if before[id_] in joined} == {name}
        case "hide":
            desk.ask("hide", a)
            assert not any(before.get(id_) == a for id_ in desk.placed)
        case "move":
            desk.ask("move", a, ids=ids)
            assert {desk.placed[id_] for id_ in ids} == {a}
        case "topic":
            desk.ask("topic", ids=ids, name=name)
            assert {desk.placed[id_] for id_ in ids} == {name}
        case "keep":
            desk.ask("keep", steps=random_steps(desk, chance, number), name=chance.choice(["", "", name]))
        case "part":
            desk.ask(chance.choice(["rename", "hide"]), chance.choice(parts), name=name)
        case action:
            desk.ask(action)


@pytest.mark.parametrize(
    ("seed", "settings"),
    [
        (0, ""),
        (1, ""),
        (2, 'start = ["merge:home=dough,compost"]\npins = { ocean-1 = "melody" }'),
        (3, "sano"),
    ],
)
def test_after_any_edits_the_rebuilt_page_is_the_one_that_was_shown(project, seed, settings):
    write_topics(project)
    desk = Desk(project, f'method = "sano"\n{SPEC}' if settings == "sano" else SPEC + settings)
    chance, saved, refused = random.Random(seed), set(), 0
    for number in range(12):
        shown = desk.page.version
        try:
            random_edit(desk, chance, number)
        except UsageError:
            refused += 1
            assert desk.page.version == shown
        if number % 4 == 3:
            desk.save_and_compare()
            saved.add(desk.path.read_bytes())
    assert len(saved) > 1
    assert refused <= (6 if settings == "sano" else 2)
    watched = project.output()
    shutil.rmtree(project.root / ".somsite")
    project.run("build")
    assert project.output() == watched


def test_edits_are_topics_that_move_nothing_else_and_stand_without_the_record(project):
    write_topics(project)
    desk = Desk(project)
    before, names = desk.placed, {"dough": "A", "compost": "B", "coast": "B"}
    for reply in (desk.ask("rename", "dough", name="A"), desk.ask("merge", "compost", "coast", name="B")):
        assert (reply["moved"], reply["hidden"]) == ([], 0)
    desk.ask("hide", "melody")
    expected = {id_: names.get(name, name) for id_, name in before.items() if name != "melody"}
    assert desk.placed == expected
    assert desk.path.read_text() == SPEC
    desk.save_and_compare()
    assert "start" not in desk.path.read_text()
    shutil.rmtree(project.root / "map-records")
    assert exported(project) == expected


def test_a_merge_a_focus_and_a_rename_are_kept_as_they_were_seen(project):
    write_topics(project)
    desk, steps = Desk(project), ["merge:two=dough,compost", "focus:two", "merge:Baking=dough"]
    seen = placement(desk.view(*steps))
    desk.ask("keep", steps=steps)
    assert desk.placed == seen
    desk.save_and_compare()


@pytest.mark.parametrize("step", ["delete:bread", "focus:bread", "focus:violin"])
def test_a_pin_does_not_stop_a_later_step(project, step):
    desk = Desk(project, SPEC + 'pins = { football-1 = "bread" }')
    seen = placement(desk.view(step))
    desk.ask("keep", steps=[step])
    assert desk.placed == seen
    desk.save_and_compare()


def test_an_unsaved_view_follows_its_regions_through_later_edits(project):
    desk = Desk(project)
    desk.ask("keep", steps=["focus:bread"], name="Close")
    desk.ask("keep", steps=["enlarge:bread", "delete:violin"], name="Quiet")
    desk.ask("rename", "bread", name="Baking")
    desk.ask("rename", "violin", name="Strings")
    desk.save_and_compare()
    views = desk.page.inputs.atlas.named_views
    assert [list(map(str, steps)) for _, steps in views] == [
        ["focus:Baking"],
        ["enlarge:Baking", "delete:Strings"],
    ]
    assert 'steps = ["focus:Baking"]' in desk.path.read_text()


def test_a_few_documents_split_off_and_leave_their_region_standing(project):
    write_topics(project)
    desk = Desk(project)
    desk.ask("topic", ids=["bread-1", "bread-3", "bread-5"], name="Pastry", words=["dough"])
    assert sum(name == "dough" for name in desk.placed.values()) > 6
    assert desk.placed["bread-1"] == "Pastry"


def test_an_edit_reads_no_document_again(project, monkeypatch):
    desk = Desk(project)
    name = next(iter(desk.placed.values()))
    with monkeypatch.context() as patch:
        patch.delattr("generator.atlas.read_corpus")
        desk.ask("rename", name, name="Mine")
    assert "Mine" in desk.placed.values()
    desk.save_and_compare()


def test_a_focused_map_can_be_edited(project):
    write_topics(project)
    desk = Desk(project, SPEC + 'start = ["focus:dough"]')
    hits = [one.id for one in topic_documents(16) if "baguette" in one.text]
    desk.ask("topic", ids=hits, name="Sticks", words=["baguette"])
    desk.ask("move", "Sticks", ids=["bread-1"])
    desk.ask("rename", "Sticks", name="Loaves")
    assert {id_ for id_, name in desk.placed.items() if name == "Loaves"} == {*hits, "bread-1"}
    desk.save_and_compare()


def test_a_hidden_topic_is_not_published_by_giving_its_name_to_another(project):
    desk = Desk(project)
    desk.ask("hide", "violin")
    with pytest.raises(RefusalError, match="name_in_use"):
        desk.ask("rename", "bread", name="Violin")
    with suppress(UsageError):
        desk.ask("keep", steps=["merge:violin=bread"])
    assert len(desk.placed) == 45
    desk.save_and_compare()
    desk.ask("show", name="violin")
    assert len(desk.placed) == 60


def test_undo_goes_back_through_edits_and_saves(project):
    original = f"\ufeff# mine\n{SPEC}".replace("\n", "\r\n").encode()
    desk = Desk(project, original, remap=True)
    published, first = project.output(), desk.placed
    desk.ask("rename", "bread", name="Baking")
    renamed = desk.placed
    desk.ask("hide", "violin")
    desk.ask("undo")
    assert desk.placed == renamed
    desk.save_and_compare()
    assert desk.path.read_bytes().startswith(original)
    desk.ask("undo")
    assert (desk.path.read_bytes(), desk.placed) == (original, first)
    desk.build()
    assert project.output() == published
    desk.ask("redo")
    assert (desk.path.read_bytes(), desk.placed) == (original, renamed)


def test_an_edit_made_meanwhile_is_never_overwritten(project):
    desk = Desk(project)
    desk.ask("rename", "bread", name="Baking")
    by_hand = f'title = "By hand"\n{SPEC}'
    desk.path.write_text(by_hand)
    with pytest.raises(RefusalError, match="spec_changed"):
        desk.ask("save")
    assert desk.path.read_text() == by_hand
    desk.build()
    assert "By hand" in desk.page.html
    desk.save_and_compare()
    assert desk.path.read_text().startswith(by_hand + '\n[[topics]]\nname = "Baking"')

    desk.path.write_text(later := desk.path.read_text().replace("Baking", "Loaves"))
    with pytest.raises(RefusalError, match="spec_changed"):
        desk.ask("undo")
    desk.ask("hide", "violin")
    desk.ask("rename", "Baking", name="Crusts")
    desk.build()
    assert desk.path.read_text() == later
    assert set(desk.placed.values()) == {"Loaves", "football", "telescope"}
    assert (desk.page.editor["unsaved"], desk.page.editor["dropped"]) == (1, 1)


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_linked_spec_stays_a_link_with_its_mode(project):
    real = project.write("elsewhere/news.toml", "")
    real.chmod(0o640)
    (project.root / "queries" / "news.toml").unlink()
    (project.root / "queries" / "news.toml").symlink_to(real)
    desk = Desk(project)
    desk.ask("hide", "bread")
    desk.ask("save")
    assert (desk.path.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert "hide = true" in real.read_text()


@pytest.mark.parametrize("keeps_record", [True, False])
def test_edits_stay_with_their_rows_when_a_table_without_ids_is_reordered(project, keeps_record):
    def by_title():
        return {one["title"]: one["region"] for one in project.export()["documents"]}

    rows = [{"title": one.title, "text": one.text} for one in topic_documents(16)]
    project.write_articles(rows)
    desk = Desk(project)
    first, last = desk.placed["1"], desk.placed[str(len(rows))]
    desk.ask("hide", first)
    desk.ask("rename", last, name="Mine")
    desk.ask("move", "Mine", ids=["40"])
    desk.ask("move", desk.placed["41"], ids=["40"])
    desk.save_and_compare()
    assert desk.path.read_text().count('"40~') == 1
    before = by_title()
    project.write_articles(rows[::-1])
    if not keeps_record:
        shutil.rmtree(project.root / "map-records")
    after = by_title()
    assert after.keys() == before.keys()
    assert {title for title in after if after[title] == "Mine"} == {t for t in before if before[t] == "Mine"}


def test_later_rows_follow_a_label_that_was_renamed_and_hidden(project):
    rows = [{"id": one.id, "text": one.text, "label": ""} for one in topic_documents(16)]
    rows[0]["label"] = rows[1]["label"] = "Staff"
    project.write_articles(rows)
    desk = Desk(project, f'{SOURCE}columns.topic = "label"\n[feedback]\nvariants = 0\n')
    desk.ask("rename", "Staff", name="People")
    desk.save_and_compare()
    assert 'labels = ["Staff"]' in desk.path.read_text()
    later = {"id": "later", "text": f"Payslips. {rows[-1]['text'][:60]}", "label": "staff"}
    project.write_articles([*rows, later])
    desk.build()
    assert desk.placed["later"] == "People"
    desk.ask("hide", "People")
    desk.save_and_compare()
    project.write_articles([*rows, later, {"id": "last", "text": rows[-2]["text"][:60], "label": "Staff"}])
    assert exported(project).keys() == desk.placed.keys()


def test_a_mixed_region_that_gets_a_name_through_an_edit_is_not_held_to_its_old_keyword(project):
    write_topics(project)
    inputs = Desk(project).page.inputs
    placed = placement(inputs.atlas.view())

    def build(change):
        topics = [row for (kind, _), row in change.items() if kind == "topics"]
        spec = spec_of(topics=topics, feedback={"start": [f"merge:true name={placed['bread-0']}"]})
        return SimpleNamespace(atlas=inputs.atlas.with_spec(spec))

    planner = Planner(inputs, build)
    planner._mixed = {placed["bread-0"]}
    trial = planner.plan(Request(version="", action="hide", regions=[placed["ocean-0"]]))
    assert list(trial.change) == [("topics", placed["ocean-0"])]
