import pytest

from guards import Guard
from reviewqueue.llm.client import MemoryStore
from reviewqueue.workflows import pipeline
from reviewqueue.workflows.kinds import Decision, Memory
from reviewqueue.workflows.kinds.invoice import RECIPE
from tests.invoices import own_reading, reasons

CLEAR = "Larkin Tools Ltd\nInvoice No: 88\nDate: 25 March 2026\nSubtotal £50.00\nVAT 20% £10.00\nTotal £60.00"
ALWAYS = {"ask_model": "always"}


def job_sheet(number, seller="Copperleaf Couriers Ltd"):
    return f"{seller}\nINVOICE\nJob sheet: JS-{number}\nOur ref: CC/{number + 7}\nDate: 19 October 2026\nTotal £84.00"


def dated(date, more=""):
    return f"Tidewater Web Care\nInvoice No: 1186\nDate: {date}\nTotal 180.00{more}"


class Workflow:
    """A workflow's memory, and a reviewer who approves with corrections."""

    def __init__(self, settings=None):
        self.guard, self.lessons, self.summaries = Guard("invoice", settings), {}, []

    def task(self, text):
        return pipeline.make_task(self.guard, {"text": text}, Memory(dict(self.lessons)), MemoryStore())

    def run(self, text):
        return pipeline.run(self.task(text))

    def read(self, text):
        task = self.task(text)
        return pipeline.judge(task, RECIPE.unaided(task))

    def approve(self, text, **corrections):
        task, outcome = self.task(text), self.read(text)
        output = outcome.verdict.output
        decision = Decision(self.guard, task.input, output, output | corrections, outcome.proposal.context, task.memory)
        for lesson in RECIPE.learn(decision):
            self.lessons.pop(lesson.key, None)
            self.lessons |= {lesson.key: lesson.data} if lesson.data else {}
            self.summaries.append(lesson.summary)


def test_the_model_is_not_asked_when_it_could_change_nothing(ollama):
    outcome = Workflow().run(CLEAR)
    assert outcome.verdict.passed
    assert set(outcome.origins.values()) == {"rule"}
    assert not Workflow().run(dated("04/11/2026")).verdict.passed
    assert ollama.chats == []


def test_the_model_fills_a_blank_but_clears_no_doubt(ollama):
    ollama.say(["CC/4107"])
    outcome = Workflow().run(job_sheet(4100))
    assert (outcome.verdict.output["invoice_number"], outcome.origins["invoice_number"]) == ("CC/4107", "model")
    assert reasons(outcome.verdict) == ["unsettled invoice_number"]


@pytest.mark.parametrize("answer", [["made up"], [{"a": 1}], [], "nonsense"])
def test_a_bad_answer_leaves_codes_own_reading(ollama, answer):
    ollama.say(answer)
    assert Workflow().run(job_sheet(4100)).proposal.output == own_reading(job_sheet(4100))


def test_an_answer_in_the_wrong_shape_is_not_blamed_on_a_field_that_was_not_asked(ollama):
    ollama.say({"invoice_number": "CC/4107"})
    [setback] = Workflow().run(job_sheet(4100)).proposal.setbacks
    assert (setback.guard, setback.field) == ("type_change", None)


def test_always_asks_about_every_field_and_judges_the_answer(ollama):
    right = own_reading(CLEAR)
    ollama.say(list(right.values()), list((right | {"total": "50.00"}).values()), "[1,")
    workflow = Workflow(ALWAYS)
    outcome = workflow.run(CLEAR)
    assert outcome.verdict.passed
    assert {outcome.origins[field] for field in right} == {"model"}
    assert reasons(workflow.run(CLEAR).verdict) == ["wrong_role total"]
    assert workflow.run(CLEAR).verdict.breaks_contract


def test_the_model_reads_and_writes_only_the_start_of_a_long_code(ollama):
    text = CLEAR.replace("88", "2026000188")
    ollama.say(list((own_reading(text) | {"invoice_number": "2026"}).values()))
    outcome = Workflow(ALWAYS).run(text)
    assert "invoice no 2026\n" in ollama.chats[0]["messages"][-1]["content"]
    assert outcome.verdict.passed and outcome.verdict.output["invoice_number"] == "2026000188"


def test_the_prompt_opens_the_same_way_and_leaves_out_the_items(ollama):
    for text in (CLEAR, CLEAR.replace("Subtotal", "Claw hammer, ash handle\nSubtotal").replace("88", "89")):
        Workflow(ALWAYS).run(text)
    first, second = (chat["messages"] for chat in ollama.chats)
    assert first[:-1] == second[:-1]
    assert "invoice no 89" in second[-1]["content"]
    assert "hammer" not in second[-1]["content"]


def test_a_rule_preselects_and_passes_once_confirmed():
    workflow = Workflow()
    workflow.approve(job_sheet(4100), invoice_number="JS-4100")
    assert workflow.summaries == ["Copperleaf Couriers Ltd: its invoice number follows “Job sheet” (to be confirmed)"]
    second = workflow.read(job_sheet(4200)).verdict
    assert (second.output["invoice_number"], reasons(second)) == ("JS-4200", ["new_rule invoice_number"])
    workflow.approve(job_sheet(4200))
    third = workflow.read(job_sheet(4300))
    assert third.verdict.passed
    assert (third.verdict.output["invoice_number"], third.origins["invoice_number"]) == ("JS-4300", "rule")
    assert third.proposal.context["lessons_used"] == list(workflow.lessons)
    assert workflow.guard.judge({"text": job_sheet(4300)}, third.proposal.output, third.proposal.context).passed
    assert not workflow.read(job_sheet(4300, "Other Couriers Ltd")).verdict.passed


def test_the_same_document_twice_is_no_confirmation():
    workflow = Workflow()
    for _ in range(2):
        workflow.approve(job_sheet(4100), invoice_number="JS-4100")
    assert not workflow.read(job_sheet(4200)).verdict.passed


@pytest.mark.parametrize(("correction", "next_number"), [("CC/4307", "CC/4407"), ("typed by hand", None)])
def test_a_correction_retires_a_rule(correction, next_number):
    workflow = Workflow()
    for number in (4100, 4200):
        workflow.approve(job_sheet(number), invoice_number=f"JS-{number}")
    workflow.approve(job_sheet(4300), invoice_number=correction)
    verdict = workflow.read(job_sheet(4400)).verdict
    assert (verdict.passed, verdict.output["invoice_number"]) == (False, next_number)


@pytest.mark.parametrize("order", [None, "DMY"])
def test_a_sellers_date_order_is_learned_but_yields_to_the_document(order):
    workflow = Workflow({"date_order": order})
    workflow.approve(dated("04/11/2026"), invoice_date="2026-04-11")
    workflow.approve(dated("05/11/2026"))
    verdict = workflow.read(dated("06/11/2026")).verdict
    assert (verdict.passed, verdict.output["invoice_date"]) == (True, "2026-06-11")
    assert workflow.read(dated("06/11/2026", "\nDue: 20/11/2026")).verdict.output["invoice_date"] == "2026-11-06"


def test_no_rule_overrides_the_sums():
    workflow = Workflow()
    for number in ("89", "90"):
        workflow.approve(CLEAR.replace("88", number), total="50.00")
    verdict = workflow.read(CLEAR).verdict
    assert (verdict.output["total"], reasons(verdict)) == ("60.00", ["arithmetic total"])
    assert not workflow.read(CLEAR.replace("60.00", "66.00")).verdict.passed


def test_a_seller_rule_does_not_spread_to_other_sellers_of_the_same_buyer():
    def letter(seller, number):
        head = f"Kranich GmbH\nRingweg 4\n10115 Berlin\n\nRechnung {number}"
        return f"{head}\nDatum: 22.03.2026\nSumme 9,00 €\n{seller}, Anger 3, 37073 Göttingen"

    workflow = Workflow()
    for number in (101, 102):
        workflow.approve(letter("Jonas Brandt", number), vendor="Jonas Brandt")
    verdict = workflow.read(letter("Jonas Brandt", 103)).verdict
    assert (verdict.passed, verdict.output["vendor"]) == (True, "Jonas Brandt")
    assert not workflow.read(letter("Mira Lang", 104)).verdict.passed


def test_duplicates_are_known_by_tax_id_and_by_name():
    def keys(**output):
        return set(RECIPE.identities({"vendor": "Larkin Tools Ltd", "invoice_number": "A-88"} | output))

    assert keys() & keys(vendor="LARKIN TOOLS LIMITED", invoice_number="a 88")
    assert keys(tax_id="GB 42") & keys(vendor="Larkin", tax_id="gb42")
    assert not keys() & (keys(invoice_number="A-89") | keys(vendor="Other Ltd") | keys(document_type="credit_note"))
    assert not keys(invoice_number=None)


def test_the_samples_pass_or_are_held_as_meant():
    assert [Workflow().read(sample["text"]).verdict.passed for sample in RECIPE.samples] == [True] * 3 + [False] * 3


@pytest.mark.parametrize(
    ("output", "headline"), [(own_reading(CLEAR), "Larkin Tools Ltd · 88 · 60.00 GBP"), ("[", "a b")]
)
def test_headline(output, headline):
    assert RECIPE.headline(Guard("invoice").read_input({"text": "a b"}), output) == headline
