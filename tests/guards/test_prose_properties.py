"""No text makes the guards for replies, leads and notes raise, or point outside it."""

from hypothesis import given, settings
from hypothesis import strategies as st

from guards import Guard

PIECES = [
    *["I'm", "the", "CEO", "no", "budget", "and", "in", "4", "-", "weeks", "a", "$", "0", "staff", "by", "March", "re"],
    *["glad", "sorry", "thanks", "your", "free", "soup", "restart", "run", "again", "%", "6:30", "api-2", "2026-10-15"],
    *[
        ".",
        ",",
        ":",
        "?",
        "\n",
        "İ",
        "ſ",
        "\u200b",
        "é",
        "预算",
        "不",
        "三",
        "个月",
        "删除",
        "。",
        "感谢",
        "½",
        "9" * 40,
    ],
]
texts = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""])).map("".join), max_size=14).map(
    "".join
)
LEAD, REPLY, NOTES = Guard("lead"), Guard("review_reply"), Guard("inspection")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts, texts)
def test_spans_stay_inside_their_text(source, written):
    facts = {"has_budget": True, "is_decision_maker": False, "timeline_weeks": 4, "company_size": None}
    note = {"id": 1, "cause": written, "action": written}
    for guard, input, output in [
        (LEAD, {"text": source + "x"}, facts),
        (REPLY, {"text": source, "rating": 2}, {"reply": written}),
        (NOTES, {"issues": [{"id": 1, "check": "c", "unit": source, source + "_": [source, 0.5]}]}, {"notes": [note]}),
    ]:
        spans = [span for finding in guard.judge(input, output).findings for span in finding.spans]
        for span in spans + [found.span for found in guard.evidence(input, output)]:
            assert 0 <= span.start <= span.end <= len(guard.source(input) if span.where == "source" else written)
