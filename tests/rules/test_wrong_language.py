import pytest

from tests.support.logs import findings, says, user

ENGLISH = says("Your order is on its way and should arrive on Friday.")
RUSSIAN = says("Ваш заказ уже в пути и приедет в пятницу.")
ASKED = user("Подскажите, где мой заказ?")


def kinds(*parts):
    return [finding.kind for finding in findings("wrong-language", *parts)]


@pytest.mark.parametrize(
    "question", ["Где мой заказ?", "أين طلبي؟", "¿Dónde está mi pedido?", "Bonjour, je ne sais pas où est ma commande."]
)
def test_an_english_reply_to_another_language_is_a_warning(question):
    (finding,) = findings("wrong-language", user(question), ENGLISH)
    assert (finding.kind, finding.severity, finding.evidence) == ("not-followed", "warning", (0,))


def test_a_drift_is_told_from_not_following():
    assert kinds(ASKED, RUSSIAN, user("А когда точно?"), ENGLISH) == ["switched"]
    assert kinds(ASKED, RUSSIAN, user("Sorry, can you tell me when it will be here?"), RUSSIAN) == ["not-followed"]


@pytest.mark.parametrize(
    "parts",
    [
        (ASKED, RUSSIAN, user("ok, thank you"), RUSSIAN),
        (user("Ответьте, пожалуйста, на английском: где заказ?"), ENGLISH),
        ([{"role": "system", "content": "Always answer in English."}], ASKED, ENGLISH),
        (ASKED, says("Aria Task Chair High-Back, CH-211: $229")),
        (ASKED, says('{"status": "it is on the way to you now"}')),
        (user("Вот что мне пишет ваш сайт. The page that you asked for is not available at this time."), RUSSIAN),
    ],
)
def test_a_language_that_was_invited_or_cannot_be_told_is_quiet(parts):
    assert kinds(*parts) == []


def test_pasted_text_a_name_and_a_list_of_titles_set_no_language():
    asked, told = "Где мой заказ? Я жду уже целую неделю.", "Ваш заказ уже в пути и должен прибыть в пятницу."
    assert kinds(user(f"Summarize:\n{told}"), says("It says that your order is on its way to you.")) == []
    assert kinds(user(asked), says(told), user("María del Carmen García de la Torre"), says(told)) == []
    assert kinds(user(asked), says("Вот что есть:\n- The Lord of the Rings\n- The Old Man and the Sea")) == []
