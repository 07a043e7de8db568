"""Whatever happens between builds, hidden documents stay hidden, others stay, and regions are good."""

import random
from dataclasses import replace
from itertools import count

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from sklearn.metrics import adjusted_rand_score

from tests.records.rebuilds import Rebuilds, topics_of
from tests.topics import TOPICS, topic_documents

SOME = st.randoms(use_true_random=False).map(lambda chooser: random.Random(chooser.random()))
SETTINGS = [{}, {"map": {"seed": 3}}, {"text": {"stop_words": ["bread", "flour"]}}, {"method": "yasukawa"}]


def topic_of(document):
    return document.facets["topic"][0]


class Site(RuleBasedStateMachine):
    """The author has deleted the documents on bread. Ids say nothing of a topic, and may be row numbers."""

    @initialize(by_position=st.booleans())
    def first_build(self, by_position):
        self.by_position, self.seeds, self.site = by_position, count(), Rebuilds()
        self.documents, self.away = self.written(14, list(TOPICS)[:4]), []
        self.settings, self.is_commented_out, self.remap = {}, False, False
        names = {topic: name for name, (topic,) in topics_of(self.site.build(self.documents).view()).items()}
        self.start = [f"delete:{names['bread']}"]

    def written(self, each, topics):
        seed = next(self.seeds)
        return [
            replace(d, id=f"{d.id}-{seed}", facets={"topic": (d.id.split("-")[0],)})
            for d in topic_documents(each, topics, seed)
        ]

    def source(self):
        if self.by_position:
            return [replace(d, id=str(row)) for row, d in enumerate(self.documents, 1)]
        return self.documents

    @rule(topic=st.sampled_from(list(TOPICS)), each=st.sampled_from([6, 12]), chooser=SOME)
    def add(self, topic, each, chooser):
        for document in self.written(each, [topic]):
            self.documents.insert(chooser.randrange(len(self.documents) + 1), document)

    @rule(edit=st.booleans(), move=st.booleans(), share=st.sampled_from([0.1, 1]), chooser=SOME)
    def edit_or_move(self, edit, move, share, chooser):
        for i, d in enumerate(self.documents):
            if chooser.random() < share:
                self.documents[i] = replace(d, id="new/" * move + d.id, text=d.text + " window" * edit)

    @rule(chooser=SOME)
    def replace_all(self, chooser):
        self.documents, self.away = self.written(12, ["bread", *chooser.sample(list(TOPICS)[1:], 3)]), []
        chooser.shuffle(self.documents)

    @rule()
    def lose_the_deleted_ones(self):
        self.documents = [d for d in self.documents if topic_of(d) != "bread"]

    @precondition(lambda self: not self.away)
    @rule(chooser=SOME)
    def outage(self, chooser):
        left = chooser.sample(self.documents, 5) + [d for d in self.documents if topic_of(d) != "bread"][:1]
        self.away = [d for d in self.documents if d not in left]
        self.documents = [d for d in self.documents if d in left]

    @precondition(lambda self: self.away)
    @rule()
    def recover(self):
        self.documents, self.away = self.documents + self.away, []

    @rule()
    def comment_out_or_restore(self):
        self.is_commented_out = not self.is_commented_out

    @rule(changed=st.sampled_from(SETTINGS), remap=st.booleans())
    def change_the_spec(self, changed, remap):
        self.settings, self.remap = changed, remap

    @invariant()
    def the_build_is_right(self):
        feedback = {"variants": 0, "start": [] if self.is_commented_out else self.start}
        view = self.site.build(self.source(), self.remap, feedback=feedback, **self.settings).view()
        self.remap, shown = False, [view.corpus.documents[i] for i in view.documents]
        wanted = [d for d in self.source() if self.is_commented_out or topic_of(d) != "bread"]
        assert {d.id: topic_of(d) for d in shown} == {d.id: topic_of(d) for d in wanted}
        fresh = Rebuilds().build(shown, **self.settings).view()
        kept, best = (
            adjusted_rand_score(list(map(topic_of, shown)), v.document_region) for v in (view, fresh)
        )
        assert self.away or kept >= best - 0.25


Site.TestCase.settings = settings(
    derandomize=True,
    database=None,
    max_examples=12,
    stateful_step_count=8,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
TestSite = Site.TestCase
