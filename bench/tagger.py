"""Fit the part-of-speech tagger to spaCy's tags: python -m bench.tagger DATA.

Needs spaCy and its en_core_web_md pipeline, which the product does not.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from bench import nict
from voice_server.lesson.grammar.tagger import BUCKETS, PARTS_OF_SPEECH, WEIGHTS, Context, tag
from voice_server.lesson.grammar.tokens import Token, tokenise
from voice_server.lesson.word_lists import wordmap

FROM_PENN = wordmap("""
    NN:NOUN NNS:NOUN NNP:NAME NNPS:NAME FW:NAME VB:VERB VBP:VERB VBZ:VERB VBD:VERB VBN:PARTICIPLE
    VBG:GERUND MD:MODAL JJ:ADJ JJR:ADJ JJS:ADJ RB:ADV RBR:ADV RBS:ADV IN:PREP TO:TO DT:DET PDT:DET
    PRP:PRON PRP$:POSS POS:POSS CD:NUM CC:CONJ WP:WH WP$:WH WDT:WH WRB:WH EX:THERE UH:INTJ
    RP:PARTICLE
""")
EPOCHS = 4
SMALLEST_WEIGHT = 8  # Of 127. Dropping the rest shrinks the file.
Labelled = list[tuple[str, str]]


def label(texts: list[str]) -> list[Labelled]:
    teacher = spacy.load("en_core_web_md", disable=["parser", "ner", "lemmatizer"])
    found = [(text, sentence) for text in texts for sentence in tokenise(text) if len(sentence) > 2]
    docs = (
        Doc(teacher.vocab, [text[t.start : t.end].replace(" ", "") for t in sentence])
        for text, sentence in found
    )

    def part(word: str, theirs: spacy.tokens.Token) -> str:
        if theirs.tag_ == "IN" and theirs.pos_ == "SCONJ":
            return "SUB"
        return FROM_PENN.get(theirs.tag_, "NAME") if word[-1].isalnum() else "PUNCT"

    return [
        [(ours.word, part(ours.word, theirs)) for ours, theirs in zip(sentence, doc, strict=True)]
        for (_, sentence), doc in zip(found, teacher.pipe(docs), strict=True)
    ]


def unpunctuated(sentences: list[Labelled]) -> list[Labelled]:
    """Some pairs of sentences run together, as in hurried typing."""
    pairs = zip(sentences[::8], sentences[1::8], strict=False)
    return [[item for item in first + second if item[1] != "PUNCT"] for first, second in pairs]


def fit(sentences: list[Labelled]) -> None:
    """An averaged perceptron with a margin."""
    examples = []
    for sentence in sentences:
        context = Context([word for word, _ in sentence])
        parts = ["^", "^", *(part for _, part in sentence)]
        for index, part in enumerate(parts[2:]):
            features = context.features(index, parts[index], parts[index + 1])
            examples.append((np.array(features, np.int32), PARTS_OF_SPEECH.index(part)))
    weights = np.zeros((BUCKETS, len(PARTS_OF_SPEECH)))
    timed = np.zeros_like(weights)
    step = 0
    for epoch in range(EPOCHS):
        random.Random(epoch).shuffle(examples)
        for rows, right in examples:
            step += 1
            scores = weights.take(rows, axis=0).sum(axis=0)
            scores[right] -= 10
            if (guess := scores.argmax()) != right:
                for column, sign in ((right, 1), (guess, -1)):
                    weights[rows, column] += sign
                    timed[rows, column] += sign * step
    average = weights - timed / step
    scaled = (average * 127 / np.abs(average).max()).round().astype(np.int8)
    np.savez_compressed(WEIGHTS, weights=np.where(np.abs(scaled) < SMALLEST_WEIGHT, 0, scaled))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    tuning, held_out = nict.tagged(data)
    chats = nict.read_lines(data / "personachat/dialogues.jsonl")[::2]
    texts = [text for interview in tuning + nict.untagged(data) for text in nict.texts(interview)]
    texts += [text for interview in tuning for text in nict.texts(interview, "interviewer")]
    texts += [turn["text"] for chat in chats for turn in chat["turns"]]
    texts += [row["text"] for row in nict.read_lines(data / "cefr-sp/sentences.jsonl")[::2]]
    sentences = label(texts)
    fit(sentences + unpunctuated(sentences))

    agreed = []
    for sentence in label([text for interview in held_out for text in nict.texts(interview)]):
        tokens = [Token(word, 0, 0) for word, _ in sentence]
        tag(tokens)
        agreed += [token.pos == part for token, (_, part) in zip(tokens, sentence, strict=True)]
    print(f"agrees with spaCy on {np.mean(agreed):.1%} of {len(agreed)} held-out tokens")


if __name__ == "__main__":
    main()
