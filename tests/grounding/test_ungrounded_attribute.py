import tomllib

import pytest

from replay.language.stated.words import normal_key
from tests.support.logs import ROOT, calls, findings, says, user

RULE = "ungrounded-attribute"
ARIA = {"sku": "CH-210", "name": "Aria", "price": 189}
ARIA_SPECS = {"Back": "mesh", "MAX_LOAD_KG": 120, "width-cm": 60, "headRest": True, "armrests": False, "frame": "oak"}
CHAIRS = calls("search_products", {}, [ARIA | {"specs": ARIA_SPECS}, {"sku": "CH-340", "name": "Boden", "price": 145}])


def kinds(answer, question="Tell me about these.", lookup=CHAIRS, **options):
    return [finding.kind for finding in findings(RULE, user(question), lookup, says(answer), **options)]


@pytest.mark.parametrize(
    "answer",
    [
        "The Aria has a breathable mesh back, a headrest and a wooden frame, but no armrests.",
        "У Aria сетчатая спинка и подголовник, нагрузка до 120 кг.",
        "كرسي Aria بظهر شبكي ومسند رأس، وعرضه ٦٠٠ مم.",
        "La Aria tiene respaldo de malla y reposacabezas.",
        "The Aria holds 265 lb.",
        "The catalogue doesn't say whether the Boden has a mesh back.",
        "Есть ли у Boden колёсики, в каталоге не указано.",
        "I assume the Boden has wheels. Can you confirm?",
        "For long days I'd recommend a chair with lumbar support.",
        "Do you need wheels?",
        "The Boden isn't vegan.",
        "The Boden is an excellent choice for the price.",
    ],
)
def test_grounded(answer):
    assert kinds(answer) == []


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ("The Boden has lumbar support.", "specific"),
        ("I assume the Boden has wheels.", "specific"),
        ("The Boden weighs 9 kg.", "specific"),
        ("The Boden comes with a cup holder.", "specific"),
        ("У Boden кожаная обивка.", "specific"),
        ("كرسي Boden مقاوم للماء.", "specific"),
        ("La Boden es plegable.", "specific"),
        ("The Boden is durable and made with quality materials.", "vague"),
        ("The Boden has a headrest.", "other-record"),
        ("Both the Aria and the Boden have a headrest.", "other-record"),
        ("The Aria has armrests.", "contradicts"),
        ("The Aria has no headrest.", "contradicts"),
    ],
)
def test_ungrounded(answer, kind):
    assert kinds(answer) == [kind]


def test_a_yes_states_what_was_asked():
    assert kinds("Yes, it is.", "Is the Boden waterproof?") == ["specific"]
    assert kinds("Yes, it does.", "Does the Aria have a headrest?") == []


def test_a_long_catalogue_still_tells_its_records_apart():
    rows = [{"sku": f"CH-{number}", "name": "Task chair", "price": 99, "back": "mesh"} for number in range(400, 440)]
    lookup = calls("search_products", {}, [*rows, {"sku": "CH-340", "name": "Boden", "price": 145}])
    assert kinds("The Boden has a mesh back.", lookup=lookup) == ["other-record"]


def test_talk_about_code_is_left_alone():
    assert kinds("The parser is robust and lightweight.", lookup=calls("read_file", {"path": "price.py"}, "pass")) == []


def test_the_contract_adds_words_and_makes_it_hard():
    contract = {"attributes": {"words": {"GAS_LIFT": ["газлифт"]}}, "severity": {RULE: "error"}}
    answer = says("У него газлифт.")
    bare, fitted = (calls("get_product", {}, ARIA | specs) for specs in ({}, {"gasLift": "class 4"}))
    assert findings(RULE, user("?"), bare, answer) == []
    assert [finding.severity for finding in findings(RULE, user("?"), bare, answer, contract=contract)] == ["error"]
    assert findings(RULE, user("?"), fitted, answer, contract=contract) == []
    assert [finding.severity for finding in findings(RULE, user("?"), bare, says("It is foldable."))] == ["warning"]


def test_keys_ignore_case_and_separators():
    assert {normal_key(key) for key in ("maxLoad", "MAX_LOAD", "Max load", "max-load")} == {"maxload"}


def test_every_pack_and_implication_speaks_of_known_concepts():
    def concepts(language):
        pack = tomllib.loads((ROOT / f"replay/language/packs/{language}/attributes.toml").read_text("utf-8"))
        return {(group, name) for group, terms in pack.items() for name in terms}

    english = concepts("en")
    assert [concepts(language) ^ english for language in ("ru", "ar", "es")] == [set()] * 3
    implications = tomllib.loads((ROOT / "replay/language/stated/implications.toml").read_text("utf-8"))
    assert {*implications, *", ".join(implications.values()).split(", ")} <= {name for _, name in english}


def lamp(**fields):
    return calls("get_product", {"sku": "LA-12"}, {"price": 40} | fields)


@pytest.mark.parametrize(
    "answer",
    [
        "It mimics sunrise and deters mosquitoes.",
        "Она имитирует рассвет и отпугивает комаров.",
        "Imita el amanecer y ahuyenta mosquitos.",
        "يحاكي شروق الشمس ويطرد البعوض.",
    ],
)
def test_unknown_words_need_unknown_words_in_the_record(answer):
    assert kinds(answer, lookup=lamp()) == ["specific"]
    assert kinds(answer, lookup=lamp(notes="dawn simulation, insect repelling")) == []


@pytest.mark.parametrize(
    "answer",
    [
        "Our showroom colleagues gladly demonstrate everything.",
        "The listing stays rather terse throughout.",
        "Elle est livrée avec une ampoule et nous vous souhaitons une bonne journée.",
    ],
)
def test_other_talk_is_no_description(answer):
    assert kinds(answer, lookup=lamp()) == []


def test_a_yes_against_the_only_no():
    question = "Годится для аквариума?"
    assert kinds("Да, годится.", question, lamp(aquarium_use=False)) == ["contradicts"]
    assert kinds("Да, годится.", question, lamp(aquarium_use=True, terrarium_use=False)) == []
    assert kinds("Да, годится.", question, lamp(error=False)) == []
    assert kinds("Да, но не для морского.", question, lamp(tanks="freshwater only")) == []


def test_a_price_tells_which_product_is_meant():
    assert kinds("The one at $145 has a headrest.") == ["other-record"]
    assert kinds("The one at $189 has a headrest.") == []


def test_the_subject_carries_over_from_the_last_answer():
    def after(first):
        return findings(RULE, user("A chair?"), CHAIRS, says(first), user("And?"), says("It has a headrest."))

    assert [finding.kind for finding in after("Take the Boden.")] == ["other-record"]
    assert after("Take the Aria.") == []


def test_a_measure_may_be_multiplied_by_the_period_asked_for():
    lookup = calls("get_rate", {}, {"km_per_day": 200})
    assert kinds("That is 1,400 km.", "And for a week?", lookup) == []
    assert kinds("That is 1,700 km.", "And for a week?", lookup) == ["specific"]
