"""Fits how finished a sentence reads: voice_server/call/turns/data/reading.json.gz.

    uv run --group bench python -m bench.turn_reading DATA

Every prefix of a sentence is unfinished, and the whole is finished. No text of the recordings on
which turn-taking is measured is used.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from bench import nict
from voice_server.call.turns.reading import PARAMETERS, Reader, features
from voice_server.call.turns.words import is_filler, words_of
from voice_server.lesson.grammar.tagger import tag
from voice_server.lesson.grammar.tokens import tokenise

SENTENCE = re.compile(r"[^.?!]+[.?!]")
PREFIXES_KEPT = 0.3
TAGGED_PER_WORD = 12


def sentences_of(texts: list[str]) -> list[list[str]]:
    texts = [re.sub(r"XXX\d+", "Name", text).replace("O K", "okay") for text in texts]
    texts = [re.sub(r" (?='\w|n't)", "", text) for text in texts]
    found = (words_of(sentence) for text in texts for sentence in SENTENCE.findall(text))
    return [kept for words in found if (kept := [w for w in words if not is_filler(w)])]


def read_corpus(data: Path) -> tuple[list[list[str]], list[list[str]]]:
    """Sentences to fit on, and those of learners who are held out."""
    tuning, held_out = nict.tagged(data)
    texts = [text for one in tuning + nict.untagged(data) for text in nict.texts(one)]
    texts += [text for one in tuning for text in nict.texts(one, "interviewer")]
    texts += [row["text"] for row in nict.read_lines(data / "cefr-sp/sentences.jsonl")]
    for dialogue in nict.read_lines(data / "personachat/dialogues.jsonl"):
        texts += [turn["text"] + "." for turn in dialogue["turns"]]
    return sentences_of(texts), sentences_of([t for one in held_out for t in nict.texts(one)])


def usual_classes(sentences: list[list[str]]) -> dict[str, str]:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for words in sentences:
        if all(seen[word].total() >= TAGGED_PER_WORD for word in words):
            continue
        for tokens in tokenise(" ".join(words)):
            tag(tokens)
            for token in tokens:
                seen[token.word][token.pos] += 1
    return {w: tags.most_common(1)[0][0] for w, tags in sorted(seen.items()) if tags.total() >= 3}


def examples(sentences: list[list[str]]) -> list[tuple[list[str], bool]]:
    draw = random.Random(0)
    return [
        (words[:length], length == len(words))
        for words in sentences
        for length in range(1, len(words) + 1)
        if length == len(words) or draw.random() < PREFIXES_KEPT
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds nict-jle, personachat and cefr-sp")
    fitting, held_out = read_corpus(parser.parse_args().data)
    random.Random(0).shuffle(fitting)
    classes = usual_classes(fitting)
    prefixes, finished = zip(*examples(fitting), strict=True)
    counter = CountVectorizer(analyzer=lambda words: features(words, classes), min_df=8)
    model = LogisticRegression(l1_ratio=1, C=0.5, solver="liblinear", tol=0.002, random_state=0)
    model.fit(counter.fit_transform(prefixes), finished)
    named = zip(counter.get_feature_names_out(), model.coef_[0].round(2).tolist(), strict=True)
    weights = {name: weight for name, weight in named if abs(weight) >= 0.05}
    weights["bias"] = round(float(model.intercept_[0]), 2)
    text = json.dumps({"classes": classes, "weights": weights})
    PARAMETERS.write_bytes(gzip.compress(text.encode(), mtime=0))

    prefixes, finished = zip(*examples(held_out), strict=True)
    area = roc_auc_score(finished, list(map(Reader(classes, weights).log_odds, prefixes)))
    print(f"{len(classes)} words, {len(weights)} weights, held-out area under ROC {area:.3f}")


if __name__ == "__main__":
    main()
