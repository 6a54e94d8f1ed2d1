import random
import re

import markwell
from markwell import Choices, Comparison, count_distinct, menu_keys, sentences

assert sentences("** Hi! The answer is...\n\n42. Bye **") == ["Hi!", "The answer is 42.", "Bye"]

texts = ["Try 1. Cold. Again?", "Try 2. Cold. Again?", "Try 3. Hot. Again?"]
compared = Comparison(texts, lambda it: re.sub(r"\d", "", it))
assert compared.differences(texts[2]) == ["Hot."]
assert compared.signature(texts[0]) == compared.signature(texts[1]) != compared.signature(texts[2])
assert compared.only_in(texts[:2]) == ["Cold."] and compared.only_in(texts[1:]) == []
assert Comparison(["Same", "Same"]).only_in(["Same"]) == []

assert count_distinct([["ab", "a"], ["b"], ["c"]]) == 3
assert count_distinct([["ab"], ["a"], ["a"], ["c"]]) == 3
assert count_distinct([["x"], ["x"], ["x"]]) == 1
assert count_distinct([["xa"], ["xb"], ["x"]]) == 2
assert count_distinct([[""], []]) == 0

assert menu_keys("1. Play a game\n(q)uit\nType help to learn") == ["1", "q", "help"]
assert menu_keys('Say "go" to start, easy/hard') == ["go", "easy", "hard"]

choices = Choices("deposit", "withdraw|take", "quit")
assert choices.named_in("Take or DEPOSITT? (q)uit") == [1, 0, 2]
assert choices.keys_in("Deposit, withdraw and quit are the commands") is None

generator = random.Random(19)
LAYOUTS = ("{key}) {word}", "{word} [{key}]", "'{key}' for {word}", "{word} = {key}", "{key}. {word}")
for _ in range(200):
    keys = generator.sample(generator.choice(("123456789", "bcdefghjkxyz")), 3)
    words = ["Deposit", generator.choice(("withdraw", "withdrow", "take")), "QUIT"]
    layout = generator.choice(LAYOUTS)
    entries = [layout.format(key=key, word=word) for key, word in zip(keys, words)]
    generator.shuffle(entries)
    menu = "Welcome to a bank!\n" + generator.choice((", ", "\n", " | ")).join(entries) + "\n> "
    assert choices.keys_in(menu) == tuple(keys), menu
    assert set(keys) <= set(menu_keys(menu)), menu
