from tests.support.logs import calls, log, says, user, write_jsonl


def test_a_wrong_price_is_underlined_in_its_sentence(cli):
    lookup = calls("get_order", {"sku": "DK-1"}, {"sku": "DK-1", "name": "Oslo Desk", "price": 96})
    record = log(user("How much is the Oslo Desk?"), lookup, says("Good choice. The Oslo Desk is $71. Want one?"))
    lines = cli("check", write_jsonl("log.jsonl", record)).stdout.splitlines()
    sentence = next(line for line in lines if line.endswith("| The Oslo Desk is $71."))
    assert lines[lines.index(sentence) + 1].index("^^") == sentence.index("71")
