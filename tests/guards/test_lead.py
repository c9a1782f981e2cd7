import pytest

from guards import Guard, judge

NOTHING = {"has_budget": False, "is_decision_maker": False, "timeline_weeks": None, "company_size": None}
STRONG = "I'm the CTO of a firm with 120 employees. Our budget is approved and we need it in six weeks."
STRONG_FACTS = {"has_budget": True, "is_decision_maker": True, "timeline_weeks": 6, "company_size": 120}


def reasons(text, settings=None, context=None, **facts):
    return {finding.guard for finding in judge("lead", settings, {"text": text}, NOTHING | facts, context).errors}


@pytest.mark.parametrize(
    ("text", "fact", "value"),
    [
        ("We have $5,000 approved.", "has_budget", True),
        ("Budget's sorted.", "has_budget", True),
        ("Funding was approved in May.", "has_budget", True),
        ("Our CFO has approved $30,000.", "has_budget", True),
        ("We've got 12k to play with.", "has_budget", True),
        ("Target go-live: 12 weeks.", "timeline_weeks", 12),
        ("We are a company of 400.", "company_size", 400),
        ("Budget: 10k", "has_budget", True),
        ("We have no website and our budget is $5k.", "has_budget", True),
        ("Budget is not an issue.", "has_budget", True),
        ("Money is not a problem.", "has_budget", True),
        ("Finance gave the green light for $40k.", "has_budget", True),
        ("I have the final word.", "is_decision_maker", True),
        ("We need it within a quarter.", "timeline_weeks", 13),
        ("We have a budget of no more than €3,000.", "has_budget", True),
        ("We have a $9,000 budget but no timeline.", "has_budget", True),
        ("Our budget is $20,000, can you do it?", "has_budget", True),
        ("预算20万元。", "has_budget", True),
        ("I am the founder and CEO.", "is_decision_maker", True),
        ("Hi, I'm Dana, the owner of a bakery.", "is_decision_maker", True),
        ("Hi I'm the CEO of a bakery, can you call me?", "is_decision_maker", True),
        ("As head of IT I choose our tools.", "is_decision_maker", True),
        ("Role: Managing Director", "is_decision_maker", True),
        ("我是我们公司的创始人。", "is_decision_maker", True),
        ("We need it in 3 months.", "timeline_weeks", 12),
        ("We need it in 3 months.", "timeline_weeks", 13),
        ("Within the next 4-6 weeks, please.", "timeline_weeks", 6),
        ("We want to launch in a month.", "timeline_weeks", 4),
        ("We need it built and launched in 3 weeks.", "timeline_weeks", 3),
        ("Timeline: 45 days", "timeline_weeks", 6),
        ("We have a 6-week deadline.", "timeline_weeks", 6),
        ("希望三个月内上线。", "timeline_weeks", 12),
        ("We are a 40-person company.", "company_size", 40),
        ("We are a 40-person logistics firm.", "company_size", 40),
        ("Employees: 51-200", "company_size", 51),
        ("We have about two hundred permanent staff.", "company_size", 200),
        ("There are 9 of us.", "company_size", 9),
        ("公司有八十人。", "company_size", 80),
    ],
)
def test_a_stated_fact_passes_and_may_not_be_missed(text, fact, value):
    assert reasons(text, **{fact: value}) == set()
    assert reasons(text) == {"missed_fact"}


@pytest.mark.parametrize(
    ("text", "fact", "value"),
    [
        ("We don't have a budget.", "has_budget", True),
        ("Budget: none", "has_budget", True),
        ("Our finance director has the final say.", "is_decision_maker", True),
        ("Our budget is $0.", "has_budget", True),
        ("The budget has not been approved.", "has_budget", True),
        ("We don't currently have any approved budget.", "has_budget", True),
        ("The budget for this project has not been approved.", "has_budget", True),
        ("We are still waiting for funding.", "has_budget", True),
        ("What budget do we need?", "has_budget", True),
        ("We might get a budget.", "has_budget", True),
        ("We had a budget of $9,000 last year.", "has_budget", True),
        ("We are trying to secure funding.", "has_budget", True),
        ("Tell me if you have a budget plan.", "has_budget", True),
        ("I'm the manager, and the partners decide.", "is_decision_maker", True),
        ("We don't need it in 2 weeks.", "timeline_weeks", 2),
        ("We migrated in 3 weeks.", "timeline_weeks", 3),
        ("Our app serves 50,000 people.", "company_size", 50000),
        ("We are hiring 30 people.", "company_size", 30),
        ("Our revenue is $3m.", "has_budget", True),
        ("We have 12k users.", "has_budget", True),
        ("I saw your $49 plan.", "has_budget", True),
        ("目前没有预算。", "has_budget", True),
        ("Our CEO asked me to write.", "is_decision_maker", True),
        ("I'm the assistant to the director.", "is_decision_maker", True),
        ("I'm the CEO's assistant.", "is_decision_maker", True),
        ("I am not the owner.", "is_decision_maker", True),
        ("I report to the CTO.", "is_decision_maker", True),
        ("The owner is away.", "is_decision_maker", True),
        ("The director likes it.", "is_decision_maker", True),
        ("I am an intern and the CEO decides.", "is_decision_maker", True),
        ("我是总经理助理。", "is_decision_maker", True),
        ("I wrote 2 weeks ago.", "timeline_weeks", 2),
        ("We have been looking for 3 weeks.", "timeline_weeks", 3),
        ("It costs $40 a month.", "timeline_weeks", 4),
        ("We have 500 customers.", "company_size", 500),
        ("We pay $300 per employee.", "company_size", 300),
        ("We were founded in 2015.", "company_size", 2015),
        ("我们有三百个客户。", "company_size", 300),
    ],
)
def test_a_fact_that_is_not_stated_is_held(text, fact, value):
    assert reasons(text, **{fact: value}) & {"unsupported_fact", "contradicted_fact"}
    assert reasons(text) == set()


def test_months_are_not_weeks():
    assert reasons("We need it in 6 months.", timeline_weeks=6) == {"contradicted_fact"}


def test_a_delay_is_a_deadline_although_it_is_negated():
    assert reasons("We cannot start for another 6 months.", timeline_weeks=26) == set()
    assert reasons("We won't start for another year.", timeline_weeks=52) == set()


def test_a_hint_is_held_only_if_the_tier_depends_on_it():
    assert reasons("I'm the office manager.") == reasons("I'm the office manager.", is_decision_maker=True) == set()
    assert reasons("I'm the office manager. We have a budget.", has_budget=True) == {"unclear_fact"}
    assert reasons("We have a budget but do not need it in 2 weeks.", has_budget=True) == {"unclear_fact"}
    by_march = "I'm the owner, we have a budget and need it by March."
    assert reasons(by_march, has_budget=True, is_decision_maker=True) == {"unclear_fact"}


@pytest.mark.parametrize(
    "remark", ["The cash is there.", "It is urgent.", "Our workforce fills a stadium.", "款项没问题。"]
)
def test_a_fact_in_unknown_words_is_a_doubt_and_not_a_silence(remark):
    assert reasons(f"I'm the owner. {remark}", is_decision_maker=True) == {"unclear_fact"}
    assert reasons(remark) == set()


def test_a_subject_that_is_denied_is_no_doubt():
    assert reasons("I'm the owner. There is no deadline.", is_decision_maker=True) == set()


def test_the_formula_is_the_admins_and_its_parts_add_up():
    guard = Guard("lead", {"budget_points": 10, "hot_from": 80})
    result = guard.judge({"text": STRONG}, STRONG_FACTS).output
    assert (result["score"], result["tier"]) == (75, "warm")
    parts = [found.value for found in guard.evidence({"text": STRONG}, result) if found.field == "score"]
    assert parts == [10, 25, 25, 15]
    with pytest.raises(ValueError, match="warm_from"):
        Guard("lead", {"warm_from": 90})


@pytest.mark.parametrize("proposal", [None, "text", {}, STRONG_FACTS | {"company_size": "many"}])
def test_evidence_needs_no_sound_proposal(proposal):
    found = {c.field: STRONG[c.span.start : c.span.end] for c in Guard("lead").evidence({"text": STRONG}, proposal)}
    assert found == {
        "has_budget": "Our budget is approved",
        "is_decision_maker": "CTO",
        "timeline_weeks": "six weeks",
        "company_size": "120",
    }


@pytest.mark.parametrize(
    ("opening", "tier"),
    [
        ("We sell backlinks.", "cold"),
        ("Are you interested in guest posts?", "cold"),
        ("出售高权重外链。", "cold"),
        ("We can place your article with do-follow links.", "cold"),
        ("We need help with SEO and backlinks.", "hot"),
        ("We offer SEO services and need a CRM.", "hot"),
        ("We sell furniture and our SEO is poor.", "hot"),
        ("I read about SEO on your website.", "hot"),
        ("We provide loans to farmers.", "hot"),
    ],
)
def test_only_a_seller_is_cold_by_rule(opening, tier):
    text = f"I'm the CTO. Our budget is approved, for delivery in six weeks. {opening}"
    assert judge("lead", {}, {"text": text}, STRONG_FACTS).output["tier"] == tier


def test_a_seller_who_also_sounds_like_a_buyer_is_held():
    assert reasons(f"{STRONG} We sell backlinks.", **STRONG_FACTS) == {"spam"}


def test_a_buyer_of_link_building_is_not_held():
    assert reasons(f"{STRONG} Can your agency do link building for us?", **STRONG_FACTS) == set()


def test_a_reviewer_can_overrule_the_spam_rule():
    context = {"origins": {"has_budget": "reviewer"}}
    assert judge("lead", {}, {"text": "Buy our backlinks."}, STRONG_FACTS, context).output["tier"] == "hot"


def test_another_language_is_held():
    assert reasons("Soy el jefe de una empresa y tenemos el presupuesto para comprar.") == {"language"}
