import pytest

from guards import Guard

GUARD = Guard("review_reply", {"business": "The Gift Horse", "contact": "hello@example.com or 020 7946 0958"})
HAPPY = {"text": "Maria brought us a free dessert, and the risotto was perfect. A lovely terrace.", "rating": 5}
ANGRY = {"text": "We waited 40 minutes and the soup arrived cold. I want a refund.", "rating": 1, "author": "Lee"}
MIXED = {"text": "The pizza was excellent, but the music was far too loud.", "rating": 3}
KIND_WORDS = {"text": "Wonderful pasta and friendly staff.", "rating": 1}
ILL = {"text": "I was sick all night after the oysters.", "rating": 1}
GARAGE = {"text": "Dave fixed the clutch quickly. Fair price too!", "rating": 5}
CHINESE = {"text": "小笼包很好吃，服务也很热情。", "rating": 5}
CHINESE_ANGRY = {"text": "等了四十分钟，汤是凉的，太失望了。", "rating": 1}


def reasons(review, reply, context=None):
    return {finding.guard for finding in GUARD.judge(review, {"reply": reply}, context).errors}


@pytest.mark.parametrize(
    ("review", "reply"),
    [
        (HAPPY, "Maria will be delighted to hear this, and so will whoever stirred the risotto. Come back soon!"),
        ({"text": "They trued my wheel while I waited.", "rating": 5}, "We're glad we could see to the wheel."),
        (HAPPY, "Thank you for praising the risotto! Feel free to ask for the terrace next time."),
        (HAPPY, "We're glad you liked the free dessert. Thanks for the five stars!"),
        (HAPPY, "The risotto is one of our favourites too. See you soon at The Gift Horse."),
        (HAPPY, "So glad the risotto hit the spot, and we can't wait to have you back."),
        (HAPPY, "Glad you enjoyed the risotto, thank you for the review!\nBest Wishes"),
        (ANGRY, "Lee, forty minutes is too long for cold soup. Please call us on +44 20 7946 0958."),
        (ANGRY, "We're sorry about the wait and the cold soup. We would be glad to talk: hello@example.com."),
        (ANGRY, "Cold soup is not what we want to serve. I'm sorry, and I will raise it with the kitchen."),
        (ANGRY, "We are sorry your soup was cold and the evening was spoiled."),
        (MIXED, "We're glad you liked the pizza, and sorry about the loud music."),
        (ANGRY, "Nobody should wait that long for soup. That's on us."),
        (ANGRY, "Sorry about the soup. I will get back to you about the bill, and am happy to listen."),
        (HAPPY, "A free dessert suits that terrace. Don't leave it too long!"),
        (GARAGE, "Glad the car is running again. You can count on us."),
        (CHINESE, "很高兴您喜欢小笼包，祝您有美好的一天！"),
        (KIND_WORDS, "We're glad you liked the pasta. If anything fell short, please tell us."),
        (ILL, "We would like to understand what happened. Please write to hello@example.com."),
        ({"text": "", "rating": 5}, "Thank you for the stars!"),
        ({"text": "Great!", "rating": 5}, "Thank you, see you soon!"),
        (CHINESE, "很高兴您喜欢我们的小笼包，期待再次见到您！"),
        (CHINESE_ANGRY, "很抱歉让您等了40分钟，汤也凉了。请联系hello@example.com。"),
    ],
)
def test_a_good_reply_passes(review, reply):
    assert reasons(review, reply) == set()


@pytest.mark.parametrize(
    ("review", "reply", "reason"),
    [
        (HAPPY, " ", "empty"),
        (HAPPY, "Thanks for the feedback, glad you liked the risotto.", "generic_opening"),
        (HAPPY, "Hi Sam, thank you so much! Glad you liked the risotto.", "generic_opening"),
        (HAPPY, "We're so glad you had a lovely time at The Gift Horse.", "no_detail"),
        (HAPPY, "Glad you liked the risotto, {name}!", "placeholder"),
        (HAPPY, "I loved the risotto and I'll be back.", "customer_voice"),
        (HAPPY, "Maria brought us a free dessert, and the risotto was perfect!", "parroting"),
        (HAPPY, "We're sorry about the risotto.", "wrong_tone"),
        (HAPPY, "Glad you liked the risotto and the tiramisu.", "invented_detail"),
        (HAPPY, "Glad you liked the risotto. We will tell Giovanni.", "invented_detail"),
        (HAPPY, "Glad you liked the risotto, it is a family recipe.", "invented_fact"),
        (HAPPY, "Glad you liked the risotto. We have made it for 25 years.", "invented_number"),
        (HAPPY, "Glad you liked the risotto. Book at www.example.org.", "invented_contact"),
        (HAPPY, "Glad you liked the risotto. You will get a free dessert next time.", "promise"),
        (HAPPY, "Glad you liked the risotto. Your next coffee's on us.", "promise"),
        (ANGRY, "Sorry about the soup. Your refund is on its way.", "promise"),
        (ANGRY, "Sorry about the soup. We'll bring a fresh bowl.", "promise"),
        (ANGRY, "Sorry about the soup. Next time the bill is taken care of.", "promise"),
        (ANGRY, "Sorry about the soup. You will not pay for it.", "promise"),
        (HAPPY, "Glad you liked the risotto. Enjoy a free dessert!", "promise"),
        (CHINESE_ANGRY, "很抱歉让您等了这么久，这顿我们不收钱。", "promise"),
        (ANGRY, "Sorry about the soup. Write to boss at example dot org.", "invented_contact"),
        (ANGRY, "Sorry about the soup. Message @gifthorse.", "invented_contact"),
        (ANGRY, "Sorry about the soup, but you are exaggerating.", "wrong_tone"),
        (GARAGE, "We are so sorry about the clutch.", "wrong_tone"),
        (HAPPY, "We really appreciate the review. Glad you liked the risotto.", "generic_opening"),
        (ANGRY, "Sorry about the soup. Enjoy 40% off.", "invented_number"),
        (ANGRY, "Sorry you waited 40 hours for the soup.", "invented_number"),
        (ANGRY, "Sorry about the soup. Write to manager@example.com.", "invented_contact"),
        (ANGRY, "Sorry about the soup, we were short-staffed.", "invented_fact"),
        (ANGRY, "The soup is a favourite here. See you soon!", "wrong_tone"),
        (ANGRY, "Sorry for any inconvenience with the soup.", "stock_phrase"),
        (MIXED, "We're glad you liked the music, and sorry about the pizza.", "wrong_tone"),
        (KIND_WORDS, "We're sorry about the pasta.", "wrong_tone"),
        (ILL, "We are sorry that our oysters made you sick.", "admission"),
        (ILL, "So glad you tried the oysters!", "wrong_tone"),
        (ANGRY, "Sorry about the salty soup.", "invented_detail"),
        (CHINESE, "We're glad you liked it.", "language"),
        (CHINESE, "感谢您的好评！很高兴您喜欢小笼包。", "generic_opening"),
        (CHINESE, "很高兴您喜欢小笼包，下次给您打八折。", "invented_number"),
        (CHINESE_ANGRY, "很抱歉让您等了这么久，我们会为您退款。", "promise"),
        (CHINESE_ANGRY, "很高兴您等了四十分钟！", "wrong_tone"),
        (
            {"text": "La comida es muy buena y el servicio excelente.", "rating": 5},
            "Gracias por la comida.",
            "language",
        ),
    ],
)
def test_a_bad_reply_is_held(review, reply, reason):
    assert reason in reasons(review, reply)


def test_only_the_context_can_excuse_a_template_from_naming_a_detail():
    reply = "Your rating made our day."
    assert reasons(HAPPY, reply, {"origins": {"reply": "template"}}) == set()
    assert not GUARD.judge(HAPPY, {"reply": reply, "origins": {"reply": "template"}}).passed


def test_the_shared_detail_is_marked_in_both_texts():
    reply = "We're glad you liked the pizzas."
    texts = {"source": MIXED["text"], "reply": reply}
    spans = [found.span for found in GUARD.evidence(MIXED, {"reply": reply})]
    assert [texts[span.where][span.start : span.end] for span in spans] == ["pizza", "pizzas"]


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " https://example.com", "//example.com", "https://", "ftp://a.b"]
)
def test_only_web_addresses_become_links(url):
    with pytest.raises(ValueError, match="web address"):
        GUARD.read_input(HAPPY | {"url": url})
    with pytest.raises(ValueError, match="web address"):
        Guard("review_reply", {"review_url": url})
