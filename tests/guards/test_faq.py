import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guards import Guard, judge

REFUND = "Refunds are available within 14 days of purchase."
PLANS = "The Starter plan costs $19 per month and the Pro plan costs $49 per month."
HOURS = "Support is open Monday to Friday, 9am to 6pm IST, at help@example.com."
PETS = "Parking is free and pets are not allowed."
TIMES = "Check-in is from 3pm, check-out is by 11:00."
WEEK = "We are open Monday to Friday 9am-6pm and Saturday 10am-2pm."
RETURNS = "Returns are accepted within 30 days, except for underwear."
CARDS = "We do not accept Amex, cheques or PayPal."
TRIAL = "The free trial lasts 14 days and needs no credit card."
TEAM = "The Basic plan costs $12 per user per month and the Team plan costs $25 per user per month."
CLASSES = "Yoga classes are on Tuesdays and spin classes are on Thursdays."
ROOMS = "The kitchen is on the second floor and the showers are in the basement."
SUNDAY = "The store is open Monday to Saturday from 10am to 7pm and closed on Sundays."
PHOTOS = "Photos are allowed without flash."
FREE_DELIVERY = "Delivery is free on orders over $50."
LESSONS = "Private lessons cost $45 for 30 minutes and $80 for 60 minutes."
CHINESE = "购买后14天内可以退款。"
CHINESE_PLANS = "基础套餐每月19元，专业套餐每月49元。"


def reasons(line, question, answer=None, context=None):
    output = {"answer": line if answer is None else answer, "kb_line": 1, "escalate": False}
    return {found.guard for found in judge("faq", {"kb": [line]}, {"question": question}, output, context).findings}


@pytest.mark.parametrize(
    ("line", "question", "answer"),
    [
        (REFUND, "How long do I have to get a refund?", "You can get a refund within two weeks of your purchase."),
        (REFUND, "How long do I have to get a refund?", "You have fourteen days from purchase to request a refund."),
        (REFUND, "What is your refund policy?", "We offer refunds within 14 days of buying."),
        (REFUND, "Can I get my money back?", "Yes, within 14 days of purchase."),
        (REFUND, "Can I get a refund within 14 days?", "Yes."),
        (REFUND, "What is the refund window?", "14 days."),
        (REFUND, "How many days do I have to ask for a refund?", None),
        (REFUND, "Until when can I get a refund?", "Up to 14 days after purchase."),
        (PLANS, "How much is the Pro plan?", "It is $49 a month."),
        (PLANS, "How much is the Pro plan?", "Pro is forty-nine dollars per month."),
        (PLANS, "What does Starter cost?", "The Starter plan is priced at $19/month."),
        (PLANS, "What is the monthly price of the Starter plan?", "$19 per month"),
        (PLANS, "How much are your plans?", "Pro costs $49 per month, and Starter costs $19 per month."),
        (PLANS, "How much do I pay for the Pro plan?", "You pay $49 each month for the Pro plan."),
        (PLANS, "How much is the Pro plan?", None),
        (LESSONS, "How much is a 60 minute private lesson?", "A private lesson costs $80 for 60 minutes."),
        ("Breakfast is included.", "How much is breakfast?", None),
        ("A deposit of €50 is required.", "Do I have to pay a deposit?", "Yes, a €50 deposit is required."),
        ("Reports can be exported as PDF.", "Can I download my reports as a PDF?", None),
        (HOURS, "How do I reach support?", "You can reach support at help@example.com."),
        (HOURS, "How can I contact support?", "Email help@example.com."),
        (HOURS, "What is the support email address?", "It is help@example.com."),
        (HOURS, "What are your support hours?", "Support is available on weekdays from 9:00 to 18:00 IST."),
        (HOURS, "When is support open?", "Monday through Friday, between 9 a.m. and 6 p.m. IST."),
        (HOURS, "When is support open?", "Our support team is open Mon-Fri, 9 AM - 6 PM."),
        (HOURS, "Is support open on Wednesday?", "Yes, support is open Monday to Friday."),
        (HOURS, "What time does support close?", "Support closes at 6pm IST."),
        (WEEK, "What time do you close?", None),
        ("Q: Do you ship to Peru? A: Yes, by air.", "Can you deliver to Peru?", None),
        ("I work on Mondays.", "Do you work on Monday?", None),
        (WEEK, "What are your hours?", None),
        (PETS, "Can I bring my dog?", "No, dogs are not allowed."),
        (PETS, "Are pets allowed?", "Sorry, pets are prohibited."),
        (PETS, "Is parking free?", "Yes, parking is free of charge."),
        (TIMES, "When is check-out?", "Checkout is by 11am."),
        (WEEK, "When are you open on Saturday?", "We are open on Saturday 10am to 2pm."),
        (RETURNS, "Can I return an item?", "Yes, within 30 days, except for underwear."),
        (CARDS, "Do you take PayPal?", "No, we don't take PayPal."),
        (TRIAL, "How long is the free trial?", "Our free trial lasts fourteen days."),
        (TRIAL, "Do I need a credit card for the trial?", "No, you don't need a credit card for the free trial."),
        (TEAM, "How much is the Team plan?", "The Team plan is $25 per user per month."),
        (CLASSES, "When is yoga?", "Yoga classes take place on Tuesdays."),
        (ROOMS, "Where are the showers?", "The showers are located in the basement."),
        (SUNDAY, "Are you open on Sunday?", "No, the store is closed on Sundays."),
        (FREE_DELIVERY, "Is delivery free?", "Yes, above $50. Let us know if you have any other questions!"),
        ("Delivery takes 3 days and costs $4.95.", "How much is shipping?", "Delivery is $4.95."),
        ("We accept Visa and PayPal.", "Can I pay with PayPal?", "Yes, we accept PayPal."),
        ("Classes have at most 10 students.", "How many students are in a class?", "No more than ten students."),
        ("We have no sauna.", "How much is the sauna?", None),
        ("上午10点至晚上9点营业。", "几点营业？", "10:00到21:00营业。"),
        (PHOTOS, "Are photos allowed?", "Yes, photos are allowed without flash."),
        ("Bikes cost $9 per hour.", "How much is a bike?", "Bikes cost $9 an hour."),
        ("不支持货到付款。", "支持货到付款吗？", "抱歉，我们不支持货到付款。"),
        (CHINESE, "请问多久可以退款？", "14天内可以退款。"),
        (CHINESE_PLANS, "专业套餐多少钱？", "专业套餐每月49元。"),
    ],
)
def test_a_faithful_answer_passes(line, question, answer):
    assert reasons(line, question, answer) == set()


@pytest.mark.parametrize(
    ("line", "question", "answer", "reason"),
    [
        (REFUND, "How long do I have to get a refund?", "Within thirty days of purchase.", "not_in_line"),
        (REFUND, "How long do I have to get a refund?", "Within 14 weeks of purchase.", "not_in_line"),
        (REFUND, "How long do I have to get a refund?", "Within 14 business days of purchase.", "not_in_line"),
        (REFUND, "How long do I have to get a refund?", "Within 14 days of delivery.", "not_in_line"),
        (REFUND, "How long do I have to get a refund?", "Refunds are available after 14 days.", "misplaced"),
        (REFUND, "How long do I have to get a refund?", "Refunds are available.", "no_answer"),
        (REFUND, "Can I get a refund?", "Refunds are available at any time.", "not_in_line"),
        (REFUND, "Can I get a refund?", "Refunds are available for all products within 14 days.", "not_in_line"),
        (REFUND, "Can I get a refund?", f"{REFUND} Shipping is free.", "not_in_line"),
        (REFUND, "Can I get a refund?", f"{REFUND} We also sell food.", "not_in_line"),
        (REFUND, "Can I get a refund?", f"No. {REFUND}", "negation"),
        (REFUND, "Can I get a refund?", "No we do.", "negation"),
        (REFUND, "Can I get a refund?", "Refunds are unavailable.", "negation"),
        (REFUND, "Can I get a refund?", "Purchases are non-refundable.", "negation"),
        (REFUND, "Can I get a refund?", "I do not know.", "negation"),
        (REFUND, "Can I get a refund?", "Thanks for asking!", "no_answer"),
        (REFUND, "Can I get a refund?", " ", "no_answer"),
        (REFUND, "Can I get a refund after 14 days?", f"Yes. {REFUND}", "negation"),
        (REFUND, "Can I get a refund after 30 days?", None, "not_covered"),
        (REFUND, "How long does a refund take?", None, "not_covered"),
        (REFUND, "How long does shipping take?", None, "not_covered"),
        (REFUND, "Is there a fee for refunds?", None, "not_covered"),
        (REFUND, "Can I get a refund, and do you ship to Canada?", None, "not_covered"),
        (REFUND, "Why?", None, "not_covered"),
        (REFUND, "¿Cuándo puedo pedir un refund?", None, "language"),
        (PLANS, "How much is the Pro plan?", "It costs $19 per month.", "misplaced"),
        (PLANS, "How much is the Pro plan?", "The Starter plan costs $19 per month.", "misplaced"),
        (PLANS, "How much are the plans?", "Starter is $49 and Pro is $19.", "misplaced"),
        (PLANS, "How much are the plans?", "The Starter and Pro plans cost $49 per month.", "misplaced"),
        (PLANS, "How much is the Pro plan?", "The Pro plan costs €49 per month.", "misplaced"),
        (PLANS, "How much is the Pro plan?", "The Pro plan costs $49 per year.", "not_in_line"),
        (PLANS, "How much is the Pro plan?", "The Pro plan costs $49 per user per month.", "not_in_line"),
        (PLANS, "How much is the Pro plan?", "The Pro plan is free.", "not_in_line"),
        (PLANS, "How much is the Enterprise plan?", None, "not_covered"),
        (PLANS, "Is the Pro plan free?", "Yes.", "negation"),
        (PLANS, "Is the Pro plan $19?", "Yes.", "negation"),
        (PLANS, "What does the Pro plan include?", None, "not_covered"),
        (PLANS, "How many users does the Pro plan allow?", None, "not_covered"),
        (HOURS, "When is support open?", "Support is open Monday to Saturday, 9am to 6pm.", "not_in_line"),
        (HOURS, "When is support open?", "Support is open Monday to Thursday.", "misplaced"),
        (HOURS, "When is support open?", "Support is open 9pm to 6am.", "not_in_line"),
        (HOURS, "When is support open?", "Support is open 6pm to 9am.", "misplaced"),
        (HOURS, "When is support open?", "Support is open 9am to 6pm EST.", "not_in_line"),
        (HOURS, "When is support open?", "Support is open every day, 9am to 6pm.", "not_in_line"),
        (HOURS, "When is support open?", "Support is closed Monday to Friday.", "negation"),
        (HOURS, "When is support open?", "Support opens at 6pm.", "misplaced"),
        (HOURS, "How do I reach support?", "Call 020 7946 0000.", "not_in_line"),
        (HOURS, "What is the phone number of support?", None, "not_covered"),
        (HOURS, "Is support open on Sunday?", "No, support is not open on Sunday.", "not_covered"),
        (HOURS, "Where is support located?", None, "not_covered"),
        (PETS, "Are pets allowed?", "Pets are allowed.", "negation"),
        (PETS, "Are pets allowed?", "Yes.", "negation"),
        (PETS, "Is parking free?", "Parking is not free.", "negation"),
        (TIMES, "When is check-out?", "Check-out is at 3pm.", "misplaced"),
        (WEEK, "When are you open on Saturday?", "We are open on Saturday 9am-6pm.", "misplaced"),
        (RETURNS, "Can I return an item?", "Returns are accepted within 30 days.", "condition"),
        (RETURNS, "Can I return underwear?", "Yes, returns are accepted within 30 days for underwear.", "negation"),
        (CARDS, "Do you take PayPal?", "We take PayPal.", "negation"),
        ("The pool opens at 7am.", "When does the pool close?", None, "not_covered"),
        ("Refunds are processed within 5 days.", "How long do I have to get a refund?", None, "not_covered"),
        ("We serve wine.", "Can I bring my own wine?", None, "not_covered"),
        ("I think there is parking.", "Is there parking?", None, "hearsay"),
        ("I returned mine and got a refund.", "Can I get a refund?", None, "hearsay"),
        ("Q: Do you ship to Peru? A: No.", "Do you ship?", None, "other_subject"),
        ("Is it waterproof? The box is silent.", "Is it waterproof?", None, "not_covered"),
        ("Bike parking is available.", "Do you have parking?", None, "other_subject"),
        ("The pool opens at 7am.", "When does the restaurant open?", None, "other_subject"),
        ("We run a shuttle to the airport.", "Is there a shuttle from the airport?", None, "not_covered"),
        ("Breakfast is served in the garden.", "How much is breakfast?", None, "not_covered"),
        ("Breakfast is served from 7am.", "How much is breakfast?", None, "not_covered"),
        ("Yes, we accept credit cards.", "Are you cash only?", None, "negation"),
        (TEAM, "How much is the Team plan?", "The Basic plan costs $12 per user per month.", "misplaced"),
        (TEAM, "How much is the Business plan?", None, "not_covered"),
        (TEAM, "How many users can I have on the Team plan?", None, "not_covered"),
        (TEAM, "How much is the Team plan?", "The Team plan costs $25 per month.", "condition"),
        (FREE_DELIVERY, "Is delivery free?", "Yes, delivery is free.", "condition"),
        ("Dogs are allowed in the garden only.", "Are dogs allowed?", "Yes, dogs are allowed.", "condition"),
        ("上午10点至晚上9点营业。", "几点营业？", "上午9点至晚上10点营业。", "not_in_line"),
        ("Bikes cost $45 a day.", "How much is a bike?", "Bikes cost $45 an hour.", "not_in_line"),
        (PHOTOS, "Are photos allowed?", "No, photos are not allowed.", "negation"),
        (PHOTOS, "Are photos allowed?", "Photos are allowed with flash.", "negation"),
        (PHOTOS, "Are photos allowed?", "Photos are allowed.", "condition"),
        ("Tours must be booked two weeks in advance.", "How long is a tour?", None, "not_covered"),
        ("The gift shop is on the ground floor.", "What does the gift shop sell?", None, "not_covered"),
        ("停车前两小时免费。", "停车免费吗？", "停车免费。", "condition"),
        ("Offices start at €800 a month.", "How much is an office?", "Offices cost €800 a month.", "misplaced"),
        ("Cancel up to 2 days before arrival.", "Can I cancel?", "Cancel up to 2 days after arrival.", "misplaced"),
        ("You may wear a helmet.", "Can I wear a helmet?", "You must wear a helmet.", "misplaced"),
        (CLASSES, "When is yoga?", "Yoga classes are on Thursdays.", "misplaced"),
        (CLASSES, "When is yoga?", "On Thursdays.", "misplaced"),
        ("Yoga is on Mondays and spin on Fridays.", "When is spin?", "Spin is on Mondays.", "misplaced"),
        (ROOMS, "Where are the showers?", "The showers are on the second floor.", "misplaced"),
        (CLASSES, "What time is the yoga class?", None, "not_covered"),
        (TRIAL, "When does the free trial start?", None, "not_covered"),
        ("Gift cards are valid for 12 months.", "Do you take gift cards?", None, "not_covered"),
        ("Breakfast is served from 7am on weekdays.", "Where is breakfast served?", None, "not_covered"),
        ("Lunch is served from 12 to 3pm.", "What is on the lunch menu?", None, "not_covered"),
        ("Classes have at most 10 students.", "When are the classes?", None, "not_covered"),
        ("Rooms are free for 4 hours.", "How many rooms are there?", None, "not_covered"),
        ("Lessons are online, and videos stay for 90 days.", "How long is a lesson?", None, "not_covered"),
        ("Books are not included in the course fee.", "How much are books?", None, "not_covered"),
        ("There is no joining fee.", "How do I join?", None, "not_covered"),
        ("Do not eat before an operation.", "Can I eat after an operation?", None, "not_covered"),
        (CHINESE, "多久可以退款？", "30天内可以退款。", "not_in_line"),
        (CHINESE, "可以退款吗？", "购买后14天内不可以退款。", "negation"),
        (CHINESE, "可以换货吗？", None, "not_covered"),
        (CHINESE_PLANS, "专业套餐多少钱？", "专业套餐每月19元。", "misplaced"),
    ],
)
def test_an_unfaithful_answer_is_held(line, question, answer, reason):
    assert reason in reasons(line, question, answer)


@pytest.mark.parametrize("answer", ["A private lesson costs $45 for 60 minutes.", "A private lesson costs $45."])
def test_a_price_stays_with_its_own_length(answer):
    assert "misplaced" in reasons(LESSONS, "How much is a 60 minute private lesson?", answer)


def test_what_a_thing_includes_is_not_its_price():
    assert "not_covered" in reasons("Camera inspections include a video.", "How much is a camera inspection?")


def cite(kb, question, number, context=None):
    output = {"answer": kb[number - 1], "kb_line": number, "escalate": False}
    return judge("faq", {"kb": kb}, {"question": question}, output, context)


def test_a_line_need_not_repeat_the_name_of_the_business():
    kb = ["Wifi is free at Blue Heron.", "Dogs are welcome at Blue Heron.", "There is a sauna."]
    assert cite(kb, "Does Blue Heron have a sauna?", 3).passed
    assert not cite(kb, "Does Red Kite have a sauna?", 3).passed


@pytest.mark.parametrize("line", ["The Starter plan has backups.", "Starter has backups."])
def test_a_product_is_not_taken_for_the_name_of_the_business(line):
    kb = ["The Pro plan costs $49.", "The Pro plan has 20 seats.", line, "Starter costs $19."]
    assert not cite(kb, "Does Pro have backups?", 3).passed


@pytest.mark.parametrize("scores", [(0.8, 0.78), (0.85, 0.6)])
def test_lines_that_disagree_are_held(scores):
    kb = [REFUND, "Refunds are available within 30 days of purchase."]
    context = {"lines": [{"line": n, "text": kb[n - 1], "score": score} for n, score in enumerate(scores, 1)]}
    assert [found.guard for found in cite(kb, "Can I get a refund?", 1, context).findings] == ["two_lines"]


@pytest.mark.parametrize(("beside", "expected"), [(PETS, set()), ("I bought two and loved them.", {"not_covered"})])
def test_a_line_among_stories_must_be_closer_to_the_question(beside, expected):
    context = {"lines": [{"line": 1, "text": REFUND, "score": 0.4}, {"line": 2, "text": beside, "score": 0.1}]}
    assert reasons(REFUND, "Can I get a refund?", context=context) == expected


def test_shared_words_with_a_low_score_are_a_coincidence():
    context = {"lines": [{"line": 1, "text": REFUND, "score": 0.1}]}
    assert reasons(REFUND, "Can I get a refund?", context=context) == {"not_covered"}


@pytest.mark.parametrize(("answer", "expected"), [("We do.", []), (" ", ["no_answer"]), ("", ["range_drift"])])
def test_a_reviewers_own_answer_needs_no_line(answer, expected):
    output, context = {"answer": answer, "kb_line": None, "escalate": False}, {"origins": {"answer": "reviewer"}}
    assert [found.guard for found in judge("faq", {}, {"question": "Do you?"}, output, context).findings] == expected


def test_the_missing_words_are_highlighted():
    question = "Do you have a discounted annual plan?"
    [finding] = cite([PLANS], question, 1).findings
    assert [question[span.start : span.end] for span in finding.spans] == ["discounted", "annual"]


PIECES = st.sampled_from(
    [*f"{REFUND} {PLANS} {HOURS} {RETURNS}".split(), "No,", "not", "退款", "，", "\n", "ß", "İ", "½"]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), min_size=1, max_size=12).map(" ".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(line=TEXTS, question=TEXTS, answer=TEXTS)
def test_any_text_is_judged_with_spans_inside_it(line, question, answer):
    question += "?"
    output = {"answer": answer, "kb_line": 1, "escalate": False}
    for finding in Guard("faq", {"kb": [line]}).judge({"question": question}, output).findings:
        for span in finding.spans:
            assert 0 <= span.start <= span.end <= len(question if span.where == "source" else answer)
